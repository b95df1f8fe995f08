// Package relevance scores a ranking against queries whose relevant documents are known.
package relevance

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Document is a text to store.
type Document struct{ ID, Text string }

// Query is a question, and how relevant each judged document is to it. 0 means not at all.
type Query struct {
	ID, Text string
	Grades   map[string]float64
}

// record is one line of a JSON Lines file.
type record struct {
	line     int
	id, text string
	value    jsonval.Object
}

// readRecords reads objects that each have an id and a text, under the names that common collections use.
func readRecords(data []byte, needsID bool, textNames ...string) ([]record, error) {
	var records []record
	lineOf := map[string]int{}
	for i, line := range strings.Split(string(data), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		value, err := textfile.DecodeJSON([]byte(line))
		if err != nil || jsonval.Map(value) == nil {
			return nil, fmt.Errorf("line %d is not a JSON object; the file must have one on each line", i+1)
		}
		r := record{line: i + 1, value: jsonval.Map(value)}
		r.id = idText(first(r.value, "id", "_id", "docid", "doc_id", "qid", "query_id"))
		if r.id == "" && !needsID {
			r.id = strconv.Itoa(len(records) + 1)
		}
		text, hasText := first(r.value, textNames...).(string)
		r.text = text
		switch {
		case r.id == "":
			return nil, fmt.Errorf(`line %d has no "id"`, r.line)
		case !hasText:
			return nil, fmt.Errorf("line %d has no %q that is a string", r.line, textNames[0])
		case lineOf[r.id] > 0:
			return nil, fmt.Errorf("lines %d and %d both have the id %q", lineOf[r.id], r.line, r.id)
		}
		lineOf[r.id] = r.line
		records = append(records, r)
	}
	if len(records) == 0 {
		return nil, errors.New("the file is empty")
	}
	return records, nil
}

func first(object jsonval.Object, names ...string) any {
	for _, name := range names {
		if object[name] != nil {
			return object[name]
		}
	}
	return nil
}

func idText(v any) string {
	if n, isNumber := v.(json.Number); isNumber {
		return n.String()
	}
	return jsonval.String(v)
}

// ParseDocuments reads JSON Lines of the form {"id": ..., "text": ...}. A title goes before the text.
func ParseDocuments(data []byte) ([]Document, error) {
	records, err := readRecords(data, true, "text", "contents", "content", "body")
	var documents []Document
	for _, r := range records {
		if title := jsonval.String(r.value, "title"); title != "" {
			r.text = title + "\n" + r.text
		}
		documents = append(documents, Document{r.id, r.text})
	}
	return documents, err
}

// ParseQueries reads JSON Lines of the form {"id": ..., "text": ..., "relevant": ...}. The last
// is a list of document ids or an object of their grades, and can be left to AddQrels.
func ParseQueries(data []byte) ([]Query, error) {
	records, err := readRecords(data, false, "text", "query")
	var queries []Query
	for _, r := range records {
		q := Query{ID: r.id, Text: r.text, Grades: map[string]float64{}}
		relevant := r.value["relevant"]
		valid := relevant == nil || jsonval.Array(relevant) != nil || jsonval.Map(relevant) != nil
		for _, id := range jsonval.Array(relevant) {
			q.Grades[idText(id)] = 1
			valid = valid && idText(id) != ""
		}
		for id, value := range jsonval.Map(relevant) {
			grade, isNumber := jsonval.Float(value)
			q.Grades[id] = grade
			valid = valid && isNumber
		}
		if !valid {
			return nil, fmt.Errorf(`line %d: "relevant" must be a list of document ids, or an object of ids and grades`, r.line)
		}
		queries = append(queries, q)
	}
	return queries, err
}

// AddQrels adds judgments in TREC's form, "QUERY ITERATION DOCUMENT GRADE" on each line. It
// also reads three columns without the iteration, and a first line of headings. Queries
// that are not among the given ones are passed over, so that a part of a collection can be run.
func AddQrels(queries []Query, data []byte) error {
	grades := map[string]map[string]float64{}
	for _, q := range queries {
		grades[q.ID] = q.Grades
	}
	isFirst := true
	for i, line := range strings.Split(string(data), "\n") {
		fields := strings.Fields(line)
		if columns := strings.Split(strings.TrimSpace(line), "\t"); len(columns) >= 3 && !slices.Contains(columns, "") {
			fields = columns // an id may have spaces in it
			for i := range fields {
				fields[i] = strings.TrimSpace(fields[i])
			}
		}
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		grade, err := strconv.ParseFloat(fields[len(fields)-1], 64)
		isHeading := err != nil && isFirst
		isFirst = false
		switch {
		case len(fields) < 3 || len(fields) > 4 || !isHeading && (err != nil || math.IsNaN(grade) || math.IsInf(grade, 0)):
			return fmt.Errorf("line %d is not QUERY ITERATION DOCUMENT GRADE, such as 7 0 doc12 1", i+1)
		case !isHeading && grades[fields[0]] != nil:
			grades[fields[0]][fields[len(fields)-2]] = grade
		}
	}
	return nil
}

// Judged returns the queries that have a relevant document. It fails if the judgments fit none of the documents.
func Judged(queries []Query, documents []Document) ([]Query, error) {
	judged := slices.DeleteFunc(slices.Clone(queries), func(q Query) bool { return len(q.gains()) == 0 })
	if len(judged) == 0 {
		return nil, errors.New(`no query has a relevant document; give each a "relevant" list, or -qrels with the same query ids`)
	}
	for _, d := range documents {
		if slices.ContainsFunc(judged, func(q Query) bool { return q.Grades[d.ID] > 0 }) {
			return judged, nil
		}
	}
	return nil, fmt.Errorf("the judgments name none of the documents, whose ids are like %q", documents[0].ID)
}
