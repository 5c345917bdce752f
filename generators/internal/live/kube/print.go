package kube

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"text/tabwriter"
	"unicode"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Escape spells out each character that is not plain text, so that what others have written in a
// cluster can neither drive a terminal nor forge a line or a column.
func Escape(text string) string {
	return diag.Escape(text, func(r rune) bool { return !unicode.IsGraphic(r) })
}

// Printer escapes all that it prints, and remembers the first failure to write.
type Printer struct {
	To  io.Writer
	Err error
	mu  sync.Mutex
}

// Linef prints one line.
func (p *Printer) Linef(format string, args ...any) {
	p.write(Escape(fmt.Sprintf(format, args...)) + "\n")
}

// Table prints rows in aligned columns.
func (p *Printer) Table(rows [][]string) {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Escape(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // A Builder cannot fail.
	}
	_ = table.Flush()
	for line := range strings.Lines(b.String()) {
		p.write(strings.TrimRight(line, " \n") + "\n")
	}
}

func (p *Printer) write(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.Err == nil {
		_, p.Err = io.WriteString(p.To, text)
	}
}

// Session is a cluster, with where to print results and where the rest.
type Session struct {
	*Cluster
	Results, Notes *Printer
}
