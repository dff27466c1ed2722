package call

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// A process is known only where there is a /proc. Elsewhere calls are told apart by their commands alone.
type process struct {
	ID      int    `json:"id"`
	Started string `json:"started"`
	Space   string `json:"space"` // a sandbox numbers processes afresh
}

// ancestors returns the processes above this one that are not shells, the nearest first.
func ancestors() (lineage []process) {
	space, _ := os.Readlink("/proc/self/ns/pid")
	for id := os.Getppid(); id > 0; {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/stat")
		text := string(stat)
		open, end := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')')
		fields := strings.Fields(text[end+1:])
		if open < 0 || end < open || len(fields) < 20 {
			break
		}
		if !slices.Contains([]string{"sh", "bash", "dash", "zsh", "fish", "pwsh"}, text[open+1:end]) {
			lineage = append(lineage, process{id, fields[19], space})
		}
		id, _ = strconv.Atoi(fields[1])
	}
	return lineage
}

// agentProcess returns the program that runs this hook.
func agentProcess() *process {
	if lineage := ancestors(); len(lineage) > 0 {
		return &lineage[0]
	}
	return nil
}
