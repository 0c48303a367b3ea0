package permit

import "strings"

// searched returns the operands of grep, git grep or rg that say where to look.
func (a arguments) searched() []string {
	if len(a.operands) == 0 || a.has("-e", "--files") {
		return a.operands
	}
	return a.operands[1:] // the first is the pattern
}

func (s *script) grep(dir string, args []string) bool {
	known := options{
		flags: "-N -E -F -P -H -I -a -c -h -i -l -n -o -q -r -s -v -w -x --color",
		texts: "-e -A -B -C -m --include --exclude --exclude-dir",
	}
	parsed, ok := known.parse(args)
	if ok && parsed.has("-r") {
		return s.readBelow(filesBelow, dir, orHere(parsed.searched())...)
	}
	return ok && s.read(dir, parsed.searched()...)
}

// ripgrep permits no option that starts a program, such as --pre and -z, or that follows symlinks.
func (s *script) ripgrep(dir string, args []string) bool {
	known := options{
		flags: "-F -H -I -P -S -U -c -i -l -n -o -q -s -u -v -w -x --files --hidden --no-ignore --no-heading " +
			"--line-number --ignore-case --smart-case --fixed-strings --word-regexp --files-with-matches --count",
		texts: "-e -A -B -C -m -g -t -T --glob --type --type-not --context --max-count --color",
	}
	parsed, ok := known.parse(args)
	list := unignoredBelow
	if parsed.has("-u", "--no-ignore", "-g", "--glob") { // a glob also overrides .gitignore
		list = filesBelow
	}
	return ok && s.readBelow(list, dir, orHere(parsed.searched())...)
}

// find permits tests and printing. It prints only names, as ls does.
func (s *script) find(dir string, args []string) bool {
	const (
		plain  = "( ) ! -not -a -and -o -or -empty -prune -print -print0"
		valued = "-name -iname -path -ipath -regex -type -maxdepth -mindepth -size -mtime -mmin"
	)
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !listed(plain, args[0]) {
		if !s.read(dir, args[0]) {
			return false
		}
		args = args[1:]
	}
	for len(args) > 0 {
		switch {
		case listed(plain, args[0]):
			args = args[1:]
		case listed(valued, args[0]) && len(args) > 1:
			args = args[2:]
		default:
			return false
		}
	}
	return true
}
