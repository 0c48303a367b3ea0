package git

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// Recorded returns the commit with an id that an event has, or "" if this clone lacks it. In a team, `status` asks
// that of every colleague's package, so it looks into the object folder itself and starts git only if that is unusual.
func (g Git) Recorded(ctx context.Context, id string) (string, error) {
	checkout, err := g.Checkout()
	if err != nil || !isFullID(id) {
		return g.Commit(ctx, id)
	}
	switch has, known := hasObject(filepath.Join(checkout.CommonDir, "objects"), id); {
	case !known:
		return g.Commit(ctx, id)
	case has:
		return id, nil
	}
	return "", nil
}

func hasObject(objects, id string) (has, known bool) {
	if _, err := os.Stat(filepath.Join(objects, id[:2], id[2:])); err == nil {
		return true, true
	}
	packs, err := os.ReadDir(filepath.Join(objects, "pack"))
	if err != nil {
		return false, false
	}
	raw, _ := hex.DecodeString(id) // it is a full id
	for _, pack := range packs {
		if !strings.HasSuffix(pack.Name(), ".idx") {
			continue
		}
		if has, known := packHas(filepath.Join(objects, "pack", pack.Name()), raw); has || !known {
			return has, known
		}
	}
	// The object may still be borrowed from another repository, or be promised by a remote.
	_, err = os.Stat(filepath.Join(objects, "info", "alternates"))
	partial := slices.ContainsFunc(packs, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".promisor") })
	redirected := os.Getenv("GIT_OBJECT_DIRECTORY")+os.Getenv("GIT_ALTERNATE_OBJECT_DIRECTORIES") != ""
	return false, err != nil && !partial && !redirected
}

// packHas searches a pack's index. Version 2 has a header, 256 running counts by first byte, and then the sorted ids.
func packHas(index string, id []byte) (has, known bool) {
	const header = "\xfftOc\x00\x00\x00\x02"
	file, err := os.Open(index)
	if err != nil {
		return false, false
	}
	defer file.Close()
	head := make([]byte, len(header)+256*4)
	if _, err := file.ReadAt(head, 0); err != nil || !bytes.HasPrefix(head, []byte(header)) {
		return false, false
	}
	count := int(binary.BigEndian.Uint32(head[len(head)-4:]))
	known = true
	entry := make([]byte, len(id))
	_, has = sort.Find(count, func(i int) int {
		if _, err := file.ReadAt(entry, int64(len(head)+i*len(id))); err != nil {
			known = false
		}
		return bytes.Compare(id, entry)
	})
	return has && known, known
}
