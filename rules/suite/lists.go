package suite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jostle/jostle/rules/record"
)

// ListColumns are the columns that hold a list. Only options may have several, one for each.
type ListColumns struct {
	// List is messages, passages or options.
	List string
	// Columns are indexes in Layout.Columns.
	Columns []int
	// Guessed says that they were found by their usual names.
	Guessed bool
}

func (f *finder) addList(list string, guessed bool, names ...string) {
	found := ListColumns{List: list, Guessed: guessed}
	for _, name := range names {
		found.Columns = append(found.Columns, f.layout.add(name, "data."+list))
	}
	f.layout.Lists, f.taken = append(f.layout.Lists, found), append(f.taken, names...)
}

// findList takes the named columns or, for a list that is needed, the usual ones.
func (f *finder) findList(list string, named, usual []string, needed bool) {
	switch i := slices.IndexFunc(usual, f.free); {
	case len(named) > 0 && named[0] != "":
		f.addList(list, false, named...)
	case !needed:
	case i >= 0:
		f.addList(list, true, usual[i])
	case list == record.Options && f.free("A") && f.free("B"):
		var lettered []string
		for letter := 'A'; letter <= 'Z' && f.free(string(letter)); letter++ {
			lettered = append(lettered, string(letter))
		}
		f.addList(list, true, lettered...)
	default:
		f.layout.Missing = append(f.layout.Missing, list)
	}
}

func (f *finder) findLists(named *Data, n needs) {
	ofTask := f.layout.task.Options
	f.findList(record.Passages, []string{named.Passages}, []string{record.Passages}, n.sees(record.Passages))
	f.findList(record.Options, named.Options, append(slices.Clip(ofTask), record.Options), len(ofTask) > 0 || n.sees(record.Options))
}

// findChat makes a chat the input. It is guessed only where no usual input is, so that no suite changes its input.
func (f *finder) findChat(named *Data, needed bool, n needs) (found bool) {
	l := f.layout
	if named.Messages == "" {
		mayGuess := (needed || n.sees(record.Messages)) && len(named.Input) == 0 && f.free(record.Messages)
		if !mayGuess || record.GuessInputs(l.task.Inputs, nil, f.free) != nil {
			if n.sees(record.Messages) {
				l.Missing = append(l.Missing, record.Messages)
			}
			return false
		}
		l.textIsNoChat = len(f.source.Columns()) == 1
	}
	name := cmp.Or(named.Messages, record.Messages)
	f.addList(record.Messages, named.Messages == "", name)
	l.Inputs, l.chat = []string{name}, l.add(name, "data.messages")
	l.inputs = []int{l.chat}
	return true
}

// endsInReply reports whether the first chat has the expected answer as its last turn.
func (f *finder) endsInReply() bool {
	l := f.layout
	sample, canTell := f.source.(interface{ First(column string) any })
	if l.chat == absent || l.recorded || !canTell {
		return false
	}
	first := sample.First(l.Inputs[0])
	reply, _ := record.NewLists().ReadMessages(first)
	return reply != nil && l.isChat(first)
}

func (l *Layout) isChat(cell any) bool {
	if !l.textIsNoChat {
		return l.chat != absent
	}
	_, isText := record.Text(cell)
	return !isText
}

// readLists leaves a list that cannot be read nil, which rules see as null. For a model it is an error.
func (l *Layout) readLists(item *record.Item) {
	lists := record.NewLists()
	item.ExpectedAs = l.expectedAs
	for _, found := range l.Lists {
		var err error
		held := item.Row[found.Columns[0]]
		switch {
		case found.List == record.Passages:
			err = lists.ReadPassages(held)
		case found.List == record.Options && len(found.Columns) > 1:
			err = l.readOptionColumns(lists, item.Row, found.Columns)
		case found.List == record.Options:
			err = lists.ReadOptions(held)
		case l.isChat(held):
			err = l.readChat(lists, item, held)
		default:
			continue
		}
		if item.Lists = lists; err != nil && !l.recorded {
			item.Answer.Err = fmt.Errorf("the %s column %q %w", found.List, l.Columns[found.Columns[0]].Name, err)
		}
	}
}

// readOptionColumns lets a question leave the last columns empty.
func (l *Layout) readOptionColumns(lists *record.Lists, row []any, columns []int) error {
	var cells []any
	for _, column := range columns {
		cells = append(cells, row[column])
	}
	for len(cells) > 0 && record.Written(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return lists.ReadOptions(cells)
}

func (l *Layout) readChat(lists *record.Lists, item *record.Item, held any) error {
	reply, err := lists.ReadMessages(held)
	if l.Expected == l.chat {
		item.Expected = reply
	}
	if err == nil {
		item.Inputs = append(item.Inputs, lists.Messages[lists.LastTurn].Text)
	} else if !l.recorded {
		item.Inputs = append(item.Inputs, "")
	}
	return err
}
