package redact

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// goSource returns about size bytes of the standard library, as a transcript of reading it 20 KB at a time.
func goSource(b *testing.B, size int) (lines [][]byte) {
	var source []byte
	err := filepath.WalkDir(goSourceRoot(b), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case len(source) >= size:
			return fs.SkipAll
		case entry.Name() == "cmd" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".go":
			return nil
		}
		content, err := os.ReadFile(path)
		if len(content) < 200_000 {
			source = append(source, content...)
		}
		return err
	})
	if err != nil || len(source) < size {
		b.Fatal(errors.Join(err, fmt.Errorf("read %d bytes of source", len(source))))
	}
	for i := 0; i < size; i += 20_000 {
		lines = append(lines, []byte(embeddings["message"](string(source[i:min(size, i+20_000)]))))
	}
	return lines
}

func benchmarkLines(b *testing.B, lines ...[]byte) { benchmarkRedactor(b, mustNew(b, nil, nil), lines) }

func benchmarkRedactor(b *testing.B, r *Redactor, lines [][]byte) {
	var size int64
	for _, line := range lines {
		size += int64(len(line))
	}
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		for _, line := range lines {
			if _, err := r.Line(view(line)); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkSource30MB(b *testing.B) { benchmarkLines(b, goSource(b, 30e6)...) }

func BenchmarkSource30MBWithFingerprint(b *testing.B) {
	r := mustNew(b, nil, nil)
	r.Recognise("key", Fingerprints("key", []string{newGenerator(1).expand("A_TOKEN={{alnum40}}")}))
	benchmarkRedactor(b, r, goSource(b, 30e6))
}

func BenchmarkSamples(b *testing.B) {
	benchmarkLines(b, bytes.Split([]byte(strings.Join(sampleLines(b), "\n")), []byte("\n"))...)
}

// BenchmarkOneLine runs each kind of content at two sizes: equal speeds mean linear time.
func BenchmarkOneLine(b *testing.B) {
	g := newGenerator(1)
	repeated := func(unit string) func(int) string {
		return func(size int) string { return strings.Repeat(unit, size/len(unit)) }
	}
	secrets, _ := g.example(strings.Join(secretForms, "\n"))
	for _, c := range []struct {
		name    string
		content func(size int) string
	}{
		{"code", repeated("if err := read(file, \"name\"); err != nil {\n\treturn err\n}\n")},
		{"image", func(size int) string { return g.value(fmt.Sprint("base64_", size)) }},
		{"image in text", func(size int) string { return g.expand(fmt.Sprintf("url({{base64_%d}})", size)) }},
		{"keywords", repeated("password token: key=secret curl api auth:// bearer sk- mysql ")},
		{"unbroken keywords", repeated("token=")},
		{"unbroken rule keywords", repeated("twitter=")},
		{"table", repeated("id,password\n")},
		{"backslashes", repeated(`\`)},
		{"deep nesting", repeated(`[{"a":`)},
		{"secrets", repeated(secrets)},
	} {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", c.name, megabytes), func(b *testing.B) {
				benchmarkLines(b, []byte(embeddings["message"](c.content(megabytes*1e6))))
			})
		}
	}
}

const coldInput = "REDACT_BENCH_INPUT"

// BenchmarkCold reports the time of New and 100 KB of transcript in a process that has redacted nothing yet.
func BenchmarkCold(b *testing.B) {
	source := string(bytes.Join(goSource(b, 100_000), []byte("\n")))
	secrets, _ := newGenerator(1).example("«ghp_{{alnum36}}»\nAPI_KEY=«{{alnum32}}»\naccess: «{{alnum24}}1»")
	b.Run("source", func(b *testing.B) { benchmarkCold(b, source) })
	b.Run("source with secrets", func(b *testing.B) { benchmarkCold(b, source+"\n"+quoted(secrets)) })
	b.Run("samples", func(b *testing.B) { benchmarkCold(b, strings.Join(sampleLines(b), "\n")[:100_000]) })
}

func benchmarkCold(b *testing.B, transcript string) {
	file := filepath.Join(b.TempDir(), "transcript")
	if err := os.WriteFile(file, []byte(transcript), 0o600); err != nil {
		b.Fatal(err)
	}
	var total time.Duration
	for b.Loop() {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), coldInput+"="+file)
		out, err := child.Output()
		elapsed, parseErr := time.ParseDuration(string(out))
		if err := errors.Join(err, parseErr); err != nil {
			b.Fatal(err)
		}
		total += elapsed
	}
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
}

func TestMain(m *testing.M) {
	file := os.Getenv(coldInput)
	if file == "" {
		os.Exit(m.Run())
	}
	elapsed, err := timeColdRun(file)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(elapsed)
}

func timeColdRun(file string) (time.Duration, error) {
	transcript, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	start := time.Now()
	r, err := New(nil, os.Environ())
	for line := range strings.SplitSeq(view(transcript), "\n") {
		if err == nil {
			_, err = r.Line(line)
		}
	}
	return time.Since(start), err
}
