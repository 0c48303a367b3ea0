package plugin

import (
	"io/fs"
	"strings"
)

// Guides lists the topics of the guides: the texts that a skill loads only when it meets their case.
func Guides() []string {
	entries, _ := fs.ReadDir(source, "guides") // the folder is embedded
	var topics []string
	for _, entry := range entries {
		topics = append(topics, strings.TrimSuffix(entry.Name(), ".md"))
	}
	return topics
}

// Guide returns the text of one of the Guides.
func Guide(topic string) (string, error) { return expand("guides/" + topic + ".md") }
