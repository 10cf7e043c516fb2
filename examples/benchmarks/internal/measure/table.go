package measure

import (
	"fmt"
	"strings"
)

// Table starts a Markdown table under a heading.
func Table(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// Row adds to the last table. The format has a | between cells.
func Row(format string, args ...any) {
	fmt.Println("|", fmt.Sprintf(format, args...), "|")
}
