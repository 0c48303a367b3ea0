package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// FindBlob returns the content of a file by its object id, if this clone has it.
func (g Git) FindBlob(ctx context.Context, id string) (content string, found bool, err error) {
	if !isFullID(id) {
		return "", false, nil
	}
	out, err := g.Output(ctx, id+"\n", "cat-file", "--batch")
	header, content, _ := strings.Cut(out, "\n")
	if err != nil || !strings.HasPrefix(header, id+" blob ") {
		return "", false, err
	}
	return strings.TrimSuffix(content, "\n"), true, nil
}

// BlobID returns the object id that the content has in the repository of another id.
func BlobID(content, other string) string { return blobID([]byte(content), other) }

// IsBlob reports whether the content is that of the object with the id.
func IsBlob(content []byte, id string) bool { return blobID(content, id) == id }

func blobID(content []byte, other string) string {
	sum := sha1.New()
	if len(other) == 2*sha256.Size {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00", len(content)) // a hash never fails
	_, _ = sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil))
}

// AddedLines returns the numbers of the lines that the second of two blobs has, and the first lacks.
func (g Git) AddedLines(ctx context.Context, from, to string) (map[int]bool, error) {
	diff := strings.Fields("diff --unified=0 --inter-hunk-context=0 --text --no-ext-diff --no-textconv")
	out, err := g.Output(ctx, "", slices.Concat(diff, diffOptions, []string{from, to, "--"})...)
	added := map[int]bool{}
	for _, hunk := range regexp.MustCompile(`(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@`).FindAllStringSubmatch(out, -1) {
		first, _ := strconv.Atoi(hunk[1])
		count := 1
		if hunk[2] != "" {
			count, _ = strconv.Atoi(hunk[2])
		}
		for line := first; line < first+count; line++ {
			added[line] = true
		}
	}
	return added, err
}
