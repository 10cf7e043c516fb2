package table

// Sample yields the values of the columns in the first records of the first file, without using them
// up. It ends at a record that cannot be read, and reuses the slice.
func (s *Source) Sample(names []string) func(yield func([]any) bool) {
	return func(yield func([]any) bool) {
		columns, values := make([]Column, len(names)), make([]any, len(names))
		for i, name := range names {
			columns[i] = Column{Name: name, Optional: true}
		}
		decode, err := s.first.layout.bind(columns)
		if err != nil {
			return
		}
		for r := range s.first.sample {
			if clear(values); decode(r, values) != nil || !yield(values) {
				return
			}
		}
	}
}
