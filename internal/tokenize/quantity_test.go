package tokenize

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestQuantities(t *testing.T) {
	for text, want := range map[string]string{
		"only $2,450.50 and a 1.5hr queue at 4:30am": "$2,450.50=2450.5 money; 1.5hr=1.5 hour; 4:30am=4.5 clock",
		"i love waking up at 545":                    "545=5.75 clock",
		"waited three hours":                         "three hours=3 hour",
		"45mins, 2 whole days, a 3-hour wait":        "45mins=45 minute; 2 whole days=2 day; 3-hour=3 hour",
		"4.30 p.m. or 12am or 7 at night or 545pm":   "4.30 p.m=16.5 clock; 12am=0 clock; 7=7 ; 545pm=17.75 clock",
		"up at 5 in the morning, home at 9 tonight":  "5=5 clock; 9=21 clock",
		"at 221 Baker Street, at 5 shops":            "221=221 ; 5=5 ",
		"-5°C, minus 10 degrees, 98 degrees F":       "-5°C=-5 celsius; minus 10 degrees=-10 degree; 98 degrees F=98 fahrenheit",
		"$5m, 20k, Rs. 1,00,000, 50 cents, 9€":       "$5m=5e+06 money; 20k=20000 ; Rs. 1,00,000=100000 money; 50 cents=0.5 money; 9€=9 money",
		"half an hour, 1/2 hour, 1h30m, 1,5 km":      "half an hour=0.5 hour; 1/2 hour=0.5 hour; 1h=1 hour; 30m=30 minute; 1,5 km=1.5 kilometre",
		"two hundred and fifty dollars":              "two hundred and fifty dollars=250 money",
		"two and a half weeks of 2-3 hours":          "two and a half weeks=2.5 week; 2=2 hour; 3 hours=3 hour",
		"three exams, 99% sure, 3rd try":             "three=3 ; 99%=99 percent; 3rd=3 ordinal",

		"@desk42 see you at #Expo2031 https://example.com/77 <3 Model34d gr8": "",
		"no one is the one, 2day on my 4s, 5G, covid-19, v1.2.3":              "",
		"1800000000000000001 on 12/25/2014":                                   "",
	} {
		var found []string
		for _, q := range Parse(text).Quantities {
			found = append(found, fmt.Sprintf("%s=%g %s", text[q.Start:q.End], q.Value, q.Unit))
		}
		assert.Equal(t, want, strings.Join(found, "; "), text)
	}
}
