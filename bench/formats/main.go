//go:build linux

// Command formats times replay on one core for each kind of input, and shows
// its peak memory for small and large ones.
//
//	go build -o deadpan ./cmd/deadpan
//	go run ./bench/formats ./deadpan TWEETS.jsonl.gz V1_PAYLOADS.jsonl
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	only := flag.String("only", "", "measure only `speed` or memory")
	runs := flag.Int("runs", 3, "timings of which the median is shown")
	flag.Parse()
	if log.SetFlags(0); flag.NArg() != 3 || *runs < 1 {
		log.Fatal("usage: formats [-only speed|memory] [-runs N] DEADPAN TWEETS V1_PAYLOADS")
	}
	tweets, err := readTweets(flag.Arg(1))
	if err == nil && *only != "memory" {
		err = measureSpeed(flag.Arg(0), tweets, flag.Arg(2), *runs)
	}
	if err == nil && *only != "speed" {
		err = measureMemory(flag.Arg(0), tweets)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measureSpeed(binary string, tweets []tweet, payloads string, runs int) error {
	folder, err := os.MkdirTemp("", "deadpan-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	fmt.Printf("%-22s %10s %12s %8s\n", "one core", "posts", "posts/s", "MB/s")
	for _, input := range speedInputs(tweets, payloads) {
		path := filepath.Join(folder, input.name)
		size, err := input.create(path)
		if err != nil {
			return err
		}
		var posts int
		seconds := make([]float64, runs)
		for i := range seconds {
			command := exec.Command(binary, "replay", path)
			command.Env = append(os.Environ(), "GOMAXPROCS=1")
			start := time.Now()
			if posts, err = replay(command, func() {}); err != nil {
				return err
			}
			seconds[i] = time.Since(start).Seconds()
		}
		slices.Sort(seconds)
		median := seconds[runs/2]
		fmt.Printf("%-22s %10d %12.0f %8.0f\n", input.name, posts, float64(posts)/median, float64(size)/1e6/median)
		_ = os.Remove(path)
	}
	return nil
}

func measureMemory(binary string, tweets []tweet) error {
	fmt.Printf("%-22s %10s %12s\n", "every core, piped", "posts", "peak MB")
	lines := jsonLines(tweets)
	for _, name := range []string{"JSON Lines", "one JSON array"} {
		for _, count := range []int{1e6, 1e7} {
			command := exec.Command(binary, "replay", "-")
			stdin, err := command.StdinPipe()
			if err != nil {
				return err
			}
			var peak int
			var feedErr error
			posts, err := replay(command, func() {
				feedErr = writeJSON(stdin, lines, count, name != "JSON Lines")
				peak = peakKB(command.Process.Pid) // a child's rusage would include our own peak
				_ = stdin.Close()
			})
			if err = errors.Join(err, feedErr); err != nil {
				return err
			}
			fmt.Printf("%-22s %10d %12d\n", name, posts, peak/1000)
		}
	}
	return nil
}

// replay discards the records, and returns how many there were.
func replay(command *exec.Cmd, meanwhile func()) (int, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	err := command.Start()
	if err == nil {
		meanwhile()
		err = command.Wait()
	}
	count := regexp.MustCompile(`(\d+) labelled`).FindStringSubmatch(stderr.String())
	if err != nil || count == nil {
		return 0, fmt.Errorf("%s: %w: %s", command, err, &stderr)
	}
	return strconv.Atoi(count[1])
}

func peakKB(pid int) (kilobytes int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes
}
