package expression

// Anatomy is what a test forbids and reads.
type Anatomy struct {
	Bans Bans
	// Reads names the variables of the assertion, and WhereReads those of the where. A column is row.NAME.
	Reads, WhereReads []string
	// Answers names all the variables that come from a model.
	Answers []string
}

// Sealed, embedded in an exported type, carries an Anatomy to package rules without adding to the API.
type Sealed struct{ anatomy Anatomy }

// Seal wraps an anatomy.
func Seal(a Anatomy) Sealed { return Sealed{a} }

func (s *Sealed) unseal() *Anatomy { return &s.anatomy }

// AnatomyOf opens a value that embeds Sealed.
func AnatomyOf(test interface{ unseal() *Anatomy }) *Anatomy { return test.unseal() }
