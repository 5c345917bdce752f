package report

import (
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// WriteText prints the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	var out strings.Builder
	for _, s := range r.sections() {
		if s.heading != summaryHeading {
			out.WriteString("\n" + s.heading + "\n" + strings.Repeat("-", len(s.heading)) + "\n")
		}
		for _, line := range s.lines {
			out.WriteString(inert(line) + "\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// MostMarkdownBytes is what GitHub takes as a step's summary.
const MostMarkdownBytes = 1 << 20

// WriteMarkdown prints the report for GitHub.
func (r *Report) WriteMarkdown(w io.Writer) error {
	_, err := io.WriteString(w, markdown(r.sections(), MostMarkdownBytes))
	return err
}

// Requote takes text that claims to come from WriteMarkdown, and returns Markdown of at most limit bytes
// in which only our own headings are outside code blocks. What WriteMarkdown did print comes back the same.
func Requote(untrusted string, limit int) string {
	headings := slices.AppendSeq([]string{summaryHeading, risksHeading, jobsHeading, triesHeading, listsHeading, addedHeading}, maps.Values(areaHeadings))
	sections := []section{{heading: summaryHeading}}
	for line := range strings.Lines(strings.TrimPrefix(untrusted, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		last := &sections[len(sections)-1]
		isFence := line == fenceOpen || line == fenceClose
		isLeadingBlank := line == "" && len(last.lines) == 0
		if heading, ok := strings.CutPrefix(line, headingMark); ok && slices.Contains(headings, heading) {
			sections = append(sections, section{heading: heading})
		} else if !isFence && !isLeadingBlank {
			last.lines = append(last.lines, line)
		}
	}
	for i, s := range sections {
		for len(s.lines) > 0 && s.lines[len(s.lines)-1] == "" {
			s.lines = s.lines[:len(s.lines)-1]
		}
		sections[i] = s
	}
	return markdown(slices.DeleteFunc(sections, func(s section) bool { return len(s.lines) == 0 }), limit)
}

const (
	headingMark = "### "
	fenceOpen   = "```diff"
	fenceClose  = "```"
	cutNotice   = "The report is cut here, to fit. `bowsprit diff` prints all of it.\n"
	// One enormous value must not push out all that follows it.
	longestLine = 2000
	lineCut     = " [cut]"
)

// markdown cuts between lines, and closes the code block that it cuts.
func markdown(sections []section, limit int) string {
	var out strings.Builder
	const closing = fenceClose + "\n\n"
	room := limit - len(closing) - len(cutNotice)
	for _, s := range sections {
		for i, line := range s.lines {
			line = inert(line)
			if len(line) > longestLine {
				line = strings.ToValidUTF8(line[:longestLine-len(lineCut)], "") + lineCut
			}
			if i == 0 {
				line = headingMark + s.heading + "\n\n" + fenceOpen + "\n" + line
			}
			if out.Len()+len(line)+1 <= room {
				out.WriteString(line + "\n")
			} else if i > 0 {
				return out.String() + closing + cutNotice
			} else {
				return out.String() + cutNotice
			}
		}
		out.WriteString(closing)
	}
	return out.String()
}

// inert escapes what could make text more than one line of text: control characters, and a start that
// would end a code block or be a command to Prow or GitHub Actions. Prow reads commands in code blocks too.
func inert(line string) string {
	line = diag.Escape(line, func(r rune) bool { return !unicode.IsPrint(r) && r != '\t' })
	if text := strings.TrimLeft(line, " \t"); text != "" && strings.ContainsRune("`/:", rune(text[0])) {
		return line[:len(line)-len(text)] + `\` + text
	}
	return line
}
