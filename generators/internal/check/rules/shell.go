package rules

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var (
	shell = regexp.MustCompile(`^(?:ba|da|a|k|z)?sh$`)
	// These take a program as an argument, in a language that has its own use for $ and the like.
	interpreter = regexp.MustCompile(`^(?:python[\d.]*|perl|ruby|node|pwsh|powershell|g?awk|jq|yq|sed|ssh|su|eval|envsubst)(?:\.exe)?$`)
	scriptFlag  = regexp.MustCompile(`^-[a-zA-Z]*c[a-zA-Z]*$`)
	// A script that reads its arguments.
	positional = regexp.MustCompile(`\$\{?[0-9@*#]|getopts|\bfor \w+; *do`)

	// Kubernetes itself expands $(NAME), so only a command in brackets counts.
	expansion = regexp.MustCompile(`\$\{[A-Za-z_][^{}]*\}|\$[A-Z_][A-Z0-9_]+|\$\([a-z][\w-]* [^)]*\)|\$\((?:pwd|nproc|date|hostname|whoami)\)`)
	// In the middle of a word, && may belong to a filter of the program's own.
	operator   = regexp.MustCompile(`^(?:&&|\|\|?|;|&|[12&]?>>?(?:&[12]|/\S+)?|<)$|^(?:&&|\|\|)\s|\s(?:&&|\|\|)$`)
	assignment = regexp.MustCompile(`^\w+=`)
	notProgram = regexp.MustCompile(`[\s;|&<>]|^\w+=|^(?:cd|export|source|set|exec|\.)$`)
)

func shellSyntax(j *Job) (found []Violation) {
	for c, at := range j.eachContainer() {
		if i, what := unreadSyntax(c); what != "" {
			word := at(tree.Key("command"), tree.Index(i))
			if i >= len(c.Command) {
				word = at(tree.Key("args"), tree.Index(i-len(c.Command)))
			}
			// An index would change with every argument that is added before it.
			word.path = word.path[:len(word.path)-1]
			found = append(found, word.violation(what))
		}
		for i, variable := range c.Env {
			// A value with spaces may well be a script, for a shell to evaluate.
			if !strings.Contains(variable.Value, "$") || strings.ContainsAny(variable.Value, " \n") {
				continue
			}
			if syntax := expansion.FindString(variable.Value); syntax != "" {
				found = addOnce(found, at(tree.Key("env"), tree.Index(i)).violation("no shell expands "+syntax))
			}
		}
	}
	return found
}

// unreadSyntax finds the first word of a command line that only a shell would understand, and that none reads.
func unreadSyntax(c *corev1.Container) (index int, what string) {
	if len(c.Command) == 0 {
		return 0, "" // The image's entrypoint may be a shell.
	}
	words := slices.Concat(c.Command, c.Args)
	if i := programIn(words); i < len(words) && notProgram.MatchString(words[i]) {
		return i, fmt.Sprintf("%q is taken as the name of a program", firstLine(words[i]))
	}
	script := scriptIn(words)
	for i, word := range words {
		switch {
		case i == script && i+1 < len(words) && !positional.MatchString(word) && !isScriptName(words[i+1:]):
			return i + 1, fmt.Sprintf("the shell runs only the word after -c, and drops %q", firstLine(words[i+1]))
		case i == script, interpreter.MatchString(path.Base(word)):
			return 0, "" // The script may evaluate the rest.
		case !strings.ContainsAny(word, "$&|;<>"), word == ";" && slices.Contains(words, "-exec"):
		case expansion.MatchString(word):
			return i, "no shell expands " + expansion.FindString(word)
		case operator.MatchString(word):
			return i, "no shell reads " + strings.TrimSpace(operator.FindString(word))
		}
	}
	return 0, ""
}

// programIn returns the index of the word that names a file to run. It may follow env, or a shell that has no options.
func programIn(words []string) (i int) {
	if path.Base(words[0]) == "env" {
		for i = 1; i < len(words) && assignment.MatchString(words[i]); {
			i++
		}
	}
	if i+1 < len(words) && shell.MatchString(path.Base(words[i])) {
		i++
	}
	if i > 0 && i < len(words) && strings.HasPrefix(words[i], "-") {
		return len(words)
	}
	return i
}

// scriptIn returns the index of the word that a shell runs with -c, or -1. A wrapper may come before the shell.
func scriptIn(words []string) int {
	start := slices.IndexFunc(words, func(word string) bool { return shell.MatchString(path.Base(word)) })
	takesScript := false
	for i := start + 1; start >= 0 && i < len(words); i++ {
		isOption := strings.HasPrefix(words[i], "-") || strings.HasPrefix(words[i], "+")
		namesOption := strings.HasPrefix(words[i-1], "-") && strings.HasSuffix(words[i-1], "o")
		switch {
		case isOption, namesOption:
			takesScript = takesScript || scriptFlag.MatchString(words[i])
		case takesScript:
			return i
		default:
			return -1
		}
	}
	return -1
}

// isScriptName reports whether the words after a script only fill its $0.
func isScriptName(rest []string) bool {
	return len(rest) == 1 && (rest[0] == "--" || rest[0] == "_" || shell.MatchString(rest[0]))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
