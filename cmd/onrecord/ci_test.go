package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"onrecord/internal/disk"
)

// A ciJob is a documented job, and what its forge does around it.
type ciJob struct {
	checkout  string   // leaves the pull request's head in the current folder
	scripts   []string // each runs in a shell of its own, until one fails
	summary   string
	artifacts []string // kept even after the audit has failed
}

func ciJobs(t *testing.T) map[string]ciJob {
	text, err := os.ReadFile("../../docs/ci.md")
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(text, -1)
	if err != nil || len(blocks) != 2 {
		t.Fatalf("found %d jobs: %v", len(blocks), err)
	}
	return map[string]ciJob{"github": githubJob(t, blocks[0][1]), "gitlab": gitlabJob(t, blocks[1][1])}
}

func githubJob(t *testing.T, text []byte) ciJob {
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct {
				Run  string
				With struct{ Path string }
			}
		}
	}
	if err := yaml.Unmarshal(text, &workflow); err != nil {
		t.Fatal(err)
	}
	job := ciJob{checkout: "git fetch -q origin && git checkout -q --detach origin/feature", summary: "../summary"}
	for _, step := range workflow.Jobs["onrecord"].Steps {
		if step.Run != "" {
			job.scripts = append(job.scripts, step.Run)
		}
		if step.With.Path != "" {
			job.artifacts = append(job.artifacts, step.With.Path)
		}
	}
	return job
}

func gitlabJob(t *testing.T, text []byte) ciJob {
	var jobs map[string]struct {
		Script    []string
		Artifacts struct{ Paths []string }
	}
	if err := yaml.Unmarshal(text, &jobs); err != nil {
		t.Fatal(err)
	}
	return ciJob{
		checkout: "git fetch -q origin feature:refs/pipelines/1 && git checkout -q --detach refs/pipelines/1",
		scripts:  []string{strings.Join(jobs["onrecord"].Script, "\n")},
		summary:  "review.md", artifacts: jobs["onrecord"].Artifacts.Paths,
	}
}

// The jobs build this in place of the whole program, which has been built already.
const launcher = `package main

import ("os"; "syscall")

func main() { panic(syscall.Exec(%q, os.Args, os.Environ())) }
`

// run plays a job on a new machine, and returns its summary, its last artifact and its log.
func (job ciJob) run(s *scene) (summary, page, log string, err error) {
	machine := s.TempDir()
	cache, _ := (&fakeAgent{env: os.Environ()}).exec("go env GOCACHE", "", nil)
	runner := &fakeAgent{dir: filepath.Join(machine, "project"), env: []string{
		"HOME=" + machine, "TMPDIR=" + machine, "PATH=" + filepath.Join(machine, "go", "bin") + ":" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1", "GOCACHE=" + strings.TrimSpace(cache), "GOPROXY=off",
		"ONRECORD_SOURCE=file://" + filepath.Join(s.root, "source"), "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
		"GITHUB_BASE_REF=main", "RUNNER_TEMP=" + machine, "GITHUB_STEP_SUMMARY=" + filepath.Join(machine, "summary"),
	}}
	s.sh(fmt.Sprintf("git init -q %[1]q && cd %[1]q && git remote add origin %q && %s",
		runner.dir, filepath.Join(s.root, "remote"), job.checkout))
	for _, script := range append([]string{"go telemetry off"}, job.scripts...) {
		var out string
		out, err = runner.exec("set -e\n"+script, "", nil)
		log += out
		if err != nil {
			break
		}
	}
	written, _ := os.ReadFile(filepath.Join(runner.dir, job.summary))
	kept, _ := os.ReadFile(filepath.Join(runner.dir, job.artifacts[len(job.artifacts)-1]))
	return string(written), string(kept), log, err
}

func TestTheDocumentedJobsReportAndAudit(t *testing.T) {
	t.Parallel()
	s := newScene(t, "git clone -q --bare . ../remote && git remote add origin ../remote && "+
		"onrecord install --local --agent claude && git switch -qc feature")
	program := fmt.Appendf(nil, launcher, filepath.Join(binDir, "onrecord"))
	if err := disk.Write(filepath.Join(s.root, "source", "cmd", "onrecord", "main.go"), program); err != nil {
		t.Fatal(err)
	}
	s.sh("cd ../source && echo 'module onrecord' >go.mod && git init -q && git add . && git commit -qm source")
	a := s.start("claude", s.repo)
	a.prompt("Add a limiter")
	a.write("limiter.txt", "a bucket of ten tokens\n")
	a.must("git add . && git commit -qm limiter")
	a.stop("")
	s.sh("git push -q origin feature")
	jobs := ciJobs(t)

	for name, job := range jobs {
		summary, page, log, err := job.run(s)
		if err == nil || !strings.Contains(log, "is absent") || !strings.Contains(summary, "**absent**") || page == "" {
			t.Errorf("%s, before the checkpoint is shared: %v\n%s\n%s", name, err, log, summary)
		}
	}
	s.sh("onrecord push origin")
	for name, job := range jobs {
		summary, page, log, err := job.run(s)
		reported := strings.Contains(summary, "Agents wrote 100%") && strings.Contains(summary, "Add a limiter")
		if err != nil || !reported || !strings.Contains(page, "<!doctype html>") {
			t.Errorf("%s: %v\n%s\n%s", name, err, log, summary)
		}
	}
}
