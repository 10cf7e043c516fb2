package sensitive

// class is a set of sorts of byte.
type class uint16

const (
	digit class = 1 << iota
	lower
	upper
	hexLetter
	dash // - and _
	dot
	base64Sign // + and /
	equals
	atSign
	colon
	tilde
	symbol // as on the keys of the digits
	otherSign
	space // and control characters
	wide  // a byte of a character outside ASCII

	letter = lower | upper
	alnum  = letter | digit
	hex    = digit | hexLetter
	token  = alnum | dash
	sign   = dash | dot | base64Sign | equals | atSign | colon | tilde | symbol | otherSign
)

var classes = func() (table [256]class) {
	for c := range table {
		switch {
		case c == 0: // stands for the outside of a text, so no run may take it
		case c <= ' ':
			table[c] = space
		case c > '~':
			table[c] = wide
		default:
			table[c] = otherSign
		}
	}
	mark := func(of class, members string) {
		for _, c := range members {
			table[c] = table[c]&^otherSign | of
		}
	}
	mark(digit, "0123456789")
	mark(lower, "abcdefghijklmnopqrstuvwxyz")
	mark(upper, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	mark(hexLetter, "abcdefABCDEF")
	mark(dash, "-_")
	mark(dot, ".")
	mark(base64Sign, "+/")
	mark(equals, "=")
	mark(atSign, "@")
	mark(colon, ":")
	mark(tilde, "~")
	mark(symbol, "!#$%^&*?")
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// classesOf returns the sorts of byte in a text.
func classesOf(text string) (all class) {
	for i := range len(text) {
		all |= classes[text[i]]
	}
	return all
}

func isDigit(c byte) bool { return c-'0' < 10 }
