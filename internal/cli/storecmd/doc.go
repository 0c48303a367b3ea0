// Package storecmd has the commands that look after the store and its files in git: init, sync, doctor, backup,
// restore, commit and resolve.
package storecmd
