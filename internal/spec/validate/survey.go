package validate

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/tidwall/gjson"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
)

// errUnusual says that only a full check can tell what a file bears on.
var errUnusual = errors.New("a file cannot be skimmed")

// skimLimit is the size of the largest file that is skimmed.
const skimLimit = 8 << 20

// skimmed is what a file may have in common with others. It can list too much, and never too little.
type skimmed struct {
	path string
	// owner is the name of its change, if it is owned by one.
	owner string
	owned bool
	// changed says that the base and the checkout do not have the same bytes there.
	changed bool
	numbers []int64
	// names are those of changes, in lower case, events are ids, and digests are those of requirements.
	names, events, digests []string
	// vague says that it may mean numbers or events that it does not spell out.
	vague bool
}

// survey skims the checkout's files at or below the paths. It compares their bytes with the base's objects itself,
// since git's index and filters can hide a difference.
func survey(root string, base map[string]string, paths ...string) ([]skimmed, error) {
	names := make(chan string, 256)
	workers := runtime.GOMAXPROCS(0)
	found, errs := make([][]skimmed, workers+1), make([]error, workers+1)
	var group sync.WaitGroup
	for i := range workers {
		group.Go(func() {
			buffer := make([]byte, skimLimit)
			for name := range names {
				file, err := skimFile(root, name, base[name], buffer)
				found[i] = append(found[i], file)
				if err != nil {
					errs[i] = err
				}
			}
		})
	}
	w := walker{root: root, files: names}
	for _, name := range paths {
		if info, err := os.Lstat(filepath.Join(root, name)); !errors.Is(err, os.ErrNotExist) {
			if err == nil {
				err = w.walk(name, info.Mode())
			}
			errs[workers] = errors.Join(errs[workers], err)
		}
	}
	close(names)
	group.Wait()
	all := w.odd
	for _, some := range found {
		all = append(all, some...)
	}
	return all, errors.Join(errs...)
}

type walker struct {
	root  string
	files chan<- string
	// odd has the folders that count as changed: the empty ones, which no commit has, and those in a file's place.
	odd []skimmed
}

func (w *walker) walk(name string, mode os.FileMode) error {
	if mode.IsRegular() {
		w.files <- name
		return nil
	}
	if !mode.IsDir() {
		return errUnusual
	}
	entries, err := os.ReadDir(w.root + "/" + name)
	if err != nil {
		return err
	}
	if len(entries) == 0 || isRead(name) {
		w.odd = append(w.odd, skimmed{path: name + "/", changed: true})
	}
	for _, entry := range entries {
		if err := w.walk(name+"/"+entry.Name(), entry.Type()); err != nil {
			return err
		}
	}
	return nil
}

// isRead reports whether a validation may read a file of that name.
func isRead(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == ".yaml" || extension == ".jsonl"
}

// skimFile reads through system calls, which takes half the time of os.ReadFile for a small file.
func skimFile(root, name, object string, buffer []byte) (skimmed, error) {
	if !isRead(name) {
		return skimmed{path: name, changed: object == ""}, nil
	}
	file, err := syscall.Open(root+"/"+name, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return skimmed{}, err
	}
	defer func() { _ = syscall.Close(file) }() // nothing was written to it
	size := 0
	for count := 1; count > 0; size += count {
		if size == len(buffer) {
			return skimmed{}, errUnusual
		}
		count, err = syscall.Read(file, buffer[size:])
		if err != nil {
			return skimmed{}, err
		}
	}
	found, err := skim(name, string(buffer[:size]))
	found.changed = !git.IsBlob(buffer[:size], object)
	return found, err
}

func skim(name, text string) (skimmed, error) {
	file := skimmed{path: name}
	if !isRead(name) {
		return file, nil
	}
	if strings.IndexByte(text, 0) >= 0 {
		return file, errUnusual // such as UTF-16
	}
	extension := strings.ToLower(path.Ext(name))
	if extension != ".jsonl" {
		file.numbers = specfile.MentionedNumbers(text)
		file.vague = extension == ".yaml" && strings.Contains(text, `\`)
		return file, nil
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && (line[0] != '{' || strings.Contains(line, "\r")) {
			return file, errUnusual
		}
		if line != "" && line != `{"schema":2}` {
			file.skimEvent(gjson.Parse(line))
		}
	}
	return file, nil
}

// skimEvent takes keys in any case, and each that is repeated, since the reader of journals may take any of them.
func (s *skimmed) skimEvent(event gjson.Result) {
	hasID := false
	event.ForEach(func(key, value gjson.Result) bool {
		switch {
		case strings.EqualFold(key.Str, "id"):
			hasID = value.Str != ""
			s.events = append(s.events, strings.Clone(value.Str))
		case strings.EqualFold(key.Str, "name"):
			s.names = append(s.names, strings.Clone(strings.ToLower(value.Str)))
		case strings.EqualFold(key.Str, "folder"):
			s.names = append(s.names, strings.Clone(strings.ToLower(ident.OfFolder(value.Str))))
		case strings.EqualFold(key.Str, "renumbered"):
			for old, next := range value.ForEach {
				number, _ := strconv.ParseInt(old.Str, 10, 64) // any other key makes the line a fault
				s.numbers = append(s.numbers, number, next.Int())
			}
		case strings.EqualFold(key.Str, "spec"):
			s.skimSpec(value)
		}
		return true
	})
	s.vague = s.vague || !hasID || path.Base(s.path) == journal.LegacyFile
}

func (s *skimmed) skimSpec(spec gjson.Result) {
	for key, requirements := range spec.ForEach {
		if !strings.EqualFold(key.Str, "requirements") {
			continue
		}
		for _, requirement := range requirements.ForEach {
			for key, value := range requirement.ForEach {
				switch {
				case strings.EqualFold(key.Str, "number"):
					s.numbers = append(s.numbers, value.Int())
				case strings.EqualFold(key.Str, "digest"), strings.EqualFold(key.Str, "base"):
					s.digests = append(s.digests, strings.Clone(value.Str))
				}
			}
		}
	}
}
