package detector_test

import (
	"fmt"
	"log"

	"github.com/deadpan/deadpan/detector"
)

func Example() {
	d, err := detector.Load(detector.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, text := range []string{
		"This phone has an awesome battery back-up of 2 hours",
		"This phone has an awesome battery back-up of 38 hours",
		"This phone has a terrible battery back-up of 2 hours",
		"Good soup #sarcasm",
	} {
		result := d.Classify(text)
		fmt.Println(result.Label, result.DecidedBy, result.Route)
	}
	// Output:
	// sarcastic model numeric
	// not_sarcastic model numeric
	// not_sarcastic model numeric
	// sarcastic hashtag general
}

func ExampleSession() {
	d, err := detector.Load(detector.Options{})
	if err != nil {
		log.Fatal(err)
	}
	session := d.NewSession() // one for each goroutine
	result := session.Classify(detector.Post{Text: "@AirNorth queues &amp; a 1.5hr delay #Travel", Lang: "en"})
	fmt.Println(result.Text)
	fmt.Println(result.Mentions, result.Hashtags, result.Numbers)
	// Output:
	// @AirNorth queues & a 1.5hr delay #Travel
	// [airnorth] [travel] [{1.5hr 1.5 hour}]
}

func ExampleEvidence() {
	d, err := detector.Load(detector.Options{Explain: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, evidence := range d.Classify("Wonderful, only 90 minutes on hold").Evidence {
		if usual := evidence.Usual; usual != nil {
			fmt.Printf("%s: %s is usually %v to %v\n", evidence.Text, usual.Topic, usual.Low, usual.High)
		}
	}
	// Output: 90 minutes: time on hold is usually 4 to 25
}
