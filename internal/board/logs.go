package board

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/printable"
)

// logPolicy gives a log no rights at all, should a browser ever take one for a page.
const logPolicy = "sandbox; default-src 'none'; frame-ancestors 'none'"

// maxLog is more than an agent's log can have.
const maxLog = 4 * textfile.MiB

// logHandler serves what an agent of a runner printed, as plain text without escape sequences.
func logHandler(reader Reader) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Security-Policy", logPolicy)
		var text string
		err := reader(req.Context(), func(ws *workspace.Workspace) (err error) {
			text, err = readLog(ws.Project.AgentLogs(), req.PathValue("name"))
			return err
		})
		switch {
		case errors.Is(err, fs.ErrNotExist):
			http.Error(w, "There is no such log. Only the newest are kept.", http.StatusNotFound)
		case err != nil:
			http.Error(w, "The log cannot be read: "+err.Error(), http.StatusInternalServerError)
		default:
			send(w, req, http.StatusOK, "text/plain", printable.Text(text))
		}
	}
}

// readLog reads a log in dir. Any other name, a link or a pipe by a log's name, and any name in a dir that is
// itself a link, is fs.ErrNotExist.
func readLog(dir, name string) (string, error) {
	if !isLog(dir, name) {
		return "", fs.ErrNotExist
	}
	// This stays in the folder even if a link has taken the file's place since.
	file, err := os.OpenInRoot(dir, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := textfile.ReadAll(name, file, maxLog)
	return string(data), err
}

func isLog(dir, name string) bool {
	if name != filepath.Base(name) || filepath.Ext(name) != ".log" {
		return false
	}
	if folder, err := os.Lstat(dir); err != nil || !folder.IsDir() {
		return false
	}
	info, err := os.Lstat(filepath.Join(dir, name))
	return err == nil && info.Mode().IsRegular()
}
