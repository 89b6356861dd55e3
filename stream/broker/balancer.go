package broker

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/segmentio/kafka-go"
)

// balancer deals out the partitions of all topics in one round, as Java's
// round-robin assignor does; kafka-go's starts again for each topic. It also
// notes what it dealt, since only the group's leader can tell that a partition
// has no owner.
type balancer struct {
	dealt atomic.Pointer[map[string]int] // partitions by topic; nil unless this member leads
}

func (*balancer) ProtocolName() string { return "roundrobin" }

// UserData is called at the start of each join.
func (b *balancer) UserData() ([]byte, error) {
	b.dealt.Store(nil)
	return nil, nil
}

func (b *balancer) AssignGroups(members []kafka.GroupMember, partitions []kafka.Partition) kafka.GroupMemberAssignments {
	slices.SortFunc(members, func(a, b kafka.GroupMember) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(partitions, func(a, b kafka.Partition) int { return cmp.Or(cmp.Compare(a.Topic, b.Topic), a.ID-b.ID) })
	assignments, dealt := kafka.GroupMemberAssignments{}, map[string]int{}
	for _, m := range members {
		assignments[m.ID] = map[string][]int{}
		for _, topic := range m.Topics {
			dealt[topic] = 0
		}
	}
	turn := 0
	for _, p := range partitions {
		for range members {
			m := members[turn%len(members)]
			if turn++; slices.Contains(m.Topics, p.Topic) {
				assignments[m.ID][p.Topic] = append(assignments[m.ID][p.Topic], p.ID)
				dealt[p.Topic]++
				break
			}
		}
	}
	b.dealt.Store(&dealt)
	return assignments
}
