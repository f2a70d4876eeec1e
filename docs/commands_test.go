package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// runCommand runs a line that calls lakebook. Of one that builds or tests, it checks that what it names exists.
func (p *page) runCommand(line string) {
	var words []string
	for _, word := range regexp.MustCompile(`"([^"]*)"|'([^']*)'|#.*|([^\s"']+)`).FindAllStringSubmatch(line, -1) {
		words = append(words, word[1]+word[2]+word[3])
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" || word == "&" })
	for len(words) > 1 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	switch words[0] {
	case "lakebook":
		p.runLakebook(words[1:])
	case "make":
		if !strings.Contains(read(filepath.Join(p.root, "Makefile")), "\n"+words[1]+":") {
			p.Errorf("the Makefile has no target for %s", line)
		}
	case "go":
		p.findTests(words[1:])
	case "export", "jupyter", "papermill", "sha256sum", "tar": // Other programs. make test-integration runs Jupyter's.
	default:
		p.Errorf("no test knows the command %s", line)
	}
}

func (p *page) runLakebook(args []string) {
	p.Setenv("JUPYTER_DATA_DIR", p.TempDir())
	command := exec.CommandContext(p.Context(), must(os.Executable()))
	for i := 0; i < len(args); i++ {
		switch args[i] {
		case "<":
			i, command.Stdin = i+1, strings.NewReader(read(args[i+1]))
		case ">":
			i++
		default:
			command.Args = append(command.Args, args[i])
		}
	}
	if args[0] == "serve" || args[0] == "demo" { // These would not end, so only their flags are parsed.
		command.Args = append(command.Args, "--help")
	}
	if output, err := command.CombinedOutput(); err != nil {
		p.Errorf("lakebook %s: %v\n%s", strings.Join(args, " "), err, output)
	}
}

// findTests checks that each name in the -run and -bench of a go test is that of a test in the package.
func (p *page) findTests(args []string) {
	var source string
	for i, arg := range args {
		if strings.HasPrefix(arg, "./") {
			for _, path := range must(filepath.Glob(filepath.Join(p.root, arg, "*_test.go"))) {
				source += read(path)
			}
		}
		if arg != "-run" && arg != "-bench" {
			continue
		}
		names, _, _ := strings.Cut(args[i+1], "/")
		for _, name := range regexp.MustCompile(`\w+`).FindAllString(names, -1) {
			if !regexp.MustCompile(`(?m)^func \w*` + name).MatchString(source) {
				p.Errorf("go %s: there is no %s", strings.Join(args, " "), name)
			}
		}
	}
}
