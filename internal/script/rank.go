package script

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/role/relevance"
	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const defaultTolerance = 0.01

func rankCommand() *command {
	return &command{
		name: "rank",
		params: []param{
			optional("-qrels", plain), optional("-floor", program), optional("-golden", plain), optional("-tolerance", program),
			arg("DOCUMENTS", plain), arg("QUERIES", plain),
		},
		doc: "Store the documents through the ranking role, ask each query, and [score the results](roles/ranking.md#your-own-data). " +
			"`.` becomes `{ndcg, mrr, recall, queries}`. " +
			"<br>`-qrels` names a file of judgments. " +
			"<br>`-floor` is an object of the least scores that pass. " +
			"<br>`-golden` names a golden, below which no mean may fall by more than `-tolerance`, or 0.01.",
		lint: func(l *linter, in invocation) error {
			if l.scenario.Subjects == nil {
				l.scenario.addNeed(Need{"role", []string{"ranking.query"}})
			}
			if in.has("-tolerance") && !in.has("-golden") {
				return errors.New("-tolerance goes with -golden")
			}
			if in.has("-golden") {
				if err := l.golden(in.get("-golden")); err != nil {
					return err
				}
			}
			return l.needsRole("rank", role.Ranking)
		},
		run: (*state).rank,
	}
}

func (s *state) rank(in invocation) error {
	floor, tolerance, err := s.rankBounds(in)
	if err != nil {
		return err
	}
	documents, queries, err := s.readCollection(in)
	if err != nil {
		return err
	}
	index, err := s.storeDocuments(documents)
	if err != nil {
		return skipIfUnfit(err)
	}
	scores, err := s.scoreQueries(in, index, documents, queries)
	if err != nil {
		return skipIfUnfit(err)
	}
	summary := relevance.Summary(queries, scores)
	s.setResult(summary)
	s.sent, s.received = nil, nil
	s.env.Note(fmt.Sprintf("%s: nDCG@10 %v, MRR@10 %v and recall@10 %v, over %d queries and %d documents",
		s.scenario.Name, summary["ndcg"], summary["mrr"], summary["recall"], len(queries), len(documents)))
	if message, detail := relevance.Shortfall(queries, summary, floor, 0, "the floor"); message != "" {
		return &failure{message: message, detail: detail}
	}
	if !in.has("-golden") {
		return nil
	}
	return s.checkGolden(in.get("-golden"), golden.Near{Value: summary, Differs: func(want any) (string, string) {
		if _, hasScores := jsonval.Float(want, "ndcg"); !hasScores {
			return "the golden holds no scores; --update writes them", ""
		}
		return relevance.Shortfall(queries, summary, want, tolerance, "the golden value")
	}}, nil)
}

func (s *state) rankBounds(in invocation) (floor any, tolerance float64, err error) {
	floor, err = s.evalArg(in, "-floor")
	if err != nil {
		return nil, 0, err
	}
	valid := !in.has("-floor") || len(jsonval.Map(floor)) > 0
	for name, value := range jsonval.Map(floor) {
		_, isNumber := jsonval.Float(value)
		valid = valid && isNumber && slices.Contains(relevance.Measures(), name)
	}
	if !valid {
		return nil, 0, fmt.Errorf("-floor is %s; want numbers for any of ndcg, mrr and recall, as in '{ndcg: 0.4}'", jsonval.Show(floor))
	}
	given, err := s.evalArg(in, "-tolerance")
	if err != nil || !in.has("-tolerance") {
		return floor, defaultTolerance, err
	}
	tolerance, isNumber := jsonval.Float(given)
	if !isNumber || tolerance < 0 || tolerance >= 1 {
		return nil, 0, fmt.Errorf("-tolerance is %s; want a number from 0 to below 1", jsonval.Show(given))
	}
	return floor, tolerance, nil
}

func (s *state) readCollection(in invocation) (documents []relevance.Document, queries []relevance.Query, err error) {
	err = s.parseFile(in.get("DOCUMENTS"), func(data []byte) (err error) {
		documents, err = relevance.ParseDocuments(data)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	err = s.parseFile(in.get("QUERIES"), func(data []byte) (err error) {
		queries, err = relevance.ParseQueries(data)
		return err
	})
	if err == nil && in.has("-qrels") {
		err = s.parseFile(in.get("-qrels"), func(data []byte) error { return relevance.AddQrels(queries, data) })
	}
	if err != nil {
		return nil, nil, err
	}
	queries, err = relevance.Judged(queries, documents)
	return documents, queries, err
}

// parseFile reads a file that is embedded in the scenario, or else lies beside it or in the current folder.
func (s *state) parseFile(name string, parse func([]byte) error) error {
	name = filepath.FromSlash(name)
	for _, path := range []string{s.ts.MkAbs(name), filepath.Join(filepath.Dir(s.scenario.File), name), name} {
		data, err := textfile.Read(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if err := parse(data); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}
	return fmt.Errorf("there is no file %s in the scenario, beside it or in the current folder", name)
}

func (s *state) storeDocuments(documents []relevance.Document) (*relevance.Index, error) {
	add, err := s.operation("ranking.add")
	if err != nil {
		return nil, err
	}
	index := relevance.NewIndex()
	for _, d := range documents {
		if strings.TrimSpace(d.Text) == "" {
			continue // no store takes it, and it still counts where it is judged relevant
		}
		vars := s.withFolders(jq.Vars{"id": index.NextID(), "text": d.Text})
		r, err := s.callOperation(add, vars)
		if err != nil {
			return nil, fmt.Errorf("the document %s: %w", d.ID, err)
		}
		if r.Failed {
			return nil, failf("%s failed on the document %s: %s", add.Tool, d.ID, jsonval.Show(r.Text))
		}
		observed, err := add.Observe(s.ctx, vars, r, time.Now(), 0)
		if err != nil {
			return nil, err
		}
		index.Add(d, observed.Handle())
	}
	return index, nil
}

// ranker asks queries, and recognises the documents in the replies.
type ranker struct {
	s      *state
	query  *role.Operation
	index  *relevance.Index
	echoes int // how often a reply repeats its query
}

func (k *ranker) ask(text string) (results []string, r *reply.Reply, err error) {
	vars := k.s.withFolders(jq.Vars{"query": text, "limit": relevance.Depth})
	r, err = k.s.callOperation(k.query, vars)
	switch {
	case err != nil || r.Failed:
		return nil, r, err
	case !k.query.Reads("items"):
		return k.index.OfReply(r, text, k.echoes), r, nil
	}
	items, err := k.query.Read(k.s.ctx, "items", r, vars)
	return k.index.OfItems(jsonval.Array(items)), r, err
}

// prepare sees whether replies repeat their query, and waits until the last document is found, since an index may lag.
func (k *ranker) prepare(w *waiter, documents []relevance.Document) error {
	const nonsense, maxWords = "qwxzvbk", 12
	_, r, err := k.ask(nonsense)
	if err != nil {
		return err
	}
	k.echoes = strings.Count(r.Text, nonsense)
	for _, d := range slices.Backward(documents) {
		line, _, _ := strings.Cut(strings.TrimSpace(d.Text), "\n")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		for {
			results, r, err := k.ask(strings.Join(words[:min(len(words), maxWords)], " "))
			if err != nil || r.Failed || slices.Contains(results, d.ID) || !w.pause() {
				return err
			}
		}
	}
	return nil
}

func (s *state) scoreQueries(in invocation, index *relevance.Index, documents []relevance.Document, queries []relevance.Query) (scores []relevance.Scores, err error) {
	query, err := s.operation("ranking.query")
	if err != nil {
		return nil, err
	}
	k := &ranker{s: s, query: query, index: index}
	if err := k.prepare(s.newWaiter(in), documents); err != nil {
		return nil, err
	}
	recognised := false
	var longest string
	var failures []string
	for _, q := range queries {
		results, r, err := k.ask(q.Text)
		if err != nil {
			return nil, fmt.Errorf("the query %s: %w", q.ID, err)
		}
		if r.Failed {
			failures = append(failures, q.ID+" with "+jsonval.Show(r.Text))
		}
		recognised = recognised || cmp.Or(results...) != ""
		if len(r.Text) > len(longest) {
			longest = r.Text
		}
		scores = append(scores, q.Score(results))
	}
	if len(failures) > 0 {
		s.env.Note(fmt.Sprintf("%s: %d of the queries failed and score 0, such as %s", s.scenario.Name, len(failures), failures[0]))
	}
	if !recognised {
		s.env.Note(fmt.Sprintf("%s: no reply of %s held a document that the runner knew; the longest was %s", s.scenario.Name, query.Tool, jsonval.Show(longest)))
	}
	return scores, nil
}
