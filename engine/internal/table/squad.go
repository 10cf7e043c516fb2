package table

import (
	"errors"
	"strings"

	"github.com/jostle/jostle/rules/record"
)

// squad turns each article of a SQuAD file into one record for each question.
type squad struct {
	file     *file
	articles cutter
	ready    []rawRow
}

func isArticle(text string) bool {
	members, fault := record.Scan(nil, text)
	if fault != nil {
		return false
	}
	qas, _, _ := members.Locate("paragraphs.0.qas")
	return strings.HasPrefix(qas.Raw, "[")
}

// startSQuAD takes over a file whose records so far are the articles.
func (f *file) startSQuAD() {
	ahead, pending, cut := f.ahead, f.err, f.cut
	s := &squad{file: f, articles: func(wait bool) (r rawRow, err error) {
		if len(ahead) > 0 {
			r, ahead = ahead[0], ahead[1:]
			return r, nil
		}
		if pending != nil {
			return r, pending
		}
		return cut(wait)
	}}
	f.ahead, f.aheadBytes, f.err = nil, 0, nil
	f.format, f.cut = SQuAD, s.cut
	f.layout = &namedLayout{file: f, names: []string{"id", "title", "context", "question", "answers"}}
	f.output.row = f.appendQuestion
}

func (s *squad) cut(wait bool) (rawRow, error) {
	for len(s.ready) == 0 {
		article, err := s.articles(wait)
		if err != nil {
			return rawRow{}, err
		}
		if err := s.unfold(&article); err != nil {
			return rawRow{}, err
		}
	}
	r := s.ready[0]
	s.ready = s.ready[1:]
	return r, nil
}

func (s *squad) unfold(article *rawRow) error {
	members, fault := record.Scan(nil, article.text)
	if fault != nil {
		return s.file.jsonFault(article, fault)
	}
	title, _, _ := members.Get("title")
	line, counted := article.line, 0
	err := eachObject(members, "paragraphs", 0, func(paragraph record.Object, offset, _ int) error {
		context, _, _ := paragraph.Get("context")
		return eachObject(paragraph, "qas", offset, func(qa record.Object, offset, end int) error {
			line, counted = line+strings.Count(article.text[counted:offset], "\n"), offset
			id, _, _ := qa.Get("id")
			question, _, _ := qa.Get("question")
			// SQuAD 2 gives no answers to a question that has none.
			answers := []any{}
			s.ready = append(s.ready, rawRow{text: article.text[offset:end], line: line, values: []any{id, title, context, question, nil}})
			if _, labelled, _ := qa.Get("answers"); !labelled {
				return nil
			}
			err := eachObject(qa, "answers", 0, func(answer record.Object, _, _ int) error {
				text, _, _ := answer.Get("text")
				answers = append(answers, text)
				return nil
			})
			s.ready[len(s.ready)-1].values[4] = answers
			return err
		})
	})
	if err != nil {
		return s.file.fault(line, `this is not SQuAD's layout: %v; set data.format = "jsonl" for one question a line`, err)
	}
	return nil
}

// eachObject visits the objects in the list under a key, each with its extent, counted from base.
func eachObject(members record.Object, key string, base int, visit func(object record.Object, start, end int) error) error {
	list, _, _ := members.Locate(key)
	if !strings.HasPrefix(list.Raw, "[") {
		return errors.New(key + " should be a list of objects")
	}
	for item := range list.Items {
		if item.Raw[0] != '{' {
			return errors.New(key + " should be a list of objects")
		}
		object, _ := record.Scan(nil, item.Raw)
		if err := visit(object, base+item.Offset, base+item.Offset+len(item.Raw)); err != nil {
			return err
		}
	}
	return nil
}
