package eval

import (
	"bytes"
	_ "embed"
	"html/template"
)

//go:embed report.html.tmpl
var pageTemplate string

// HTML returns the report as one page that needs no other file and runs no
// script. data names the posts.
func (r *Report) HTML(data string) ([]byte, error) {
	type errorList struct {
		Title string
		Rows  []Row
	}
	page := struct {
		*Report
		Data   string
		Charts []chart
		Errors []errorList
	}{Report: r, Data: data, Errors: []errorList{{"Highest scores", r.falseAlarms}}}
	var err error
	if r.Metrics != nil {
		page.Errors = []errorList{{"Worst false alarms", r.falseAlarms}, {"Worst misses", r.misses}}
		if r.AUC != nil {
			if page.Charts, err = r.charts(); err != nil {
				return nil, err
			}
		}
	}
	layout, err := template.New("report").Funcs(template.FuncMap{"figure": Figure, "percent": Percent}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, page)
	return out.Bytes(), err
}
