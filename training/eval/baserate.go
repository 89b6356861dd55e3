package eval

// Expectation is what a model's flags are worth where sarcasm has a given share.
type Expectation struct {
	BaseRate       float64  `json:"base_rate"`
	Precision      Interval `json:"precision"`
	FlagRate       float64  `json:"flag_rate"`
	Recall         float64  `json:"recall"`
	FalseAlarmRate float64  `json:"false_alarm_rate"`
}

// Expect applies Bayes' rule. The interval joins the worst ends of the two
// rates, and the best, so it errs on the wide side.
func Expect(baseRate float64, recall, falseAlarmRate Interval) Expectation {
	return Expectation{
		BaseRate: baseRate, Recall: recall.Value, FalseAlarmRate: falseAlarmRate.Value,
		FlagRate: baseRate*recall.Value + (1-baseRate)*falseAlarmRate.Value,
		Precision: Interval{
			precisionAt(baseRate, recall.Value, falseAlarmRate.Value),
			precisionAt(baseRate, recall.Low, falseAlarmRate.High),
			precisionAt(baseRate, recall.High, falseAlarmRate.Low),
		},
	}
}

func precisionAt(baseRate, recall, falseAlarmRate float64) float64 {
	hits := baseRate * recall
	if hits == 0 {
		return 0
	}
	return hits / (hits + (1-baseRate)*falseAlarmRate)
}
