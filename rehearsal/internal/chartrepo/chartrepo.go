// Package chartrepo is the Helm repository on loopback that a rehearsal names as the stack's mirror.
package chartrepo

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing/fstest"
)

// Volcano is the one chart that is never simulated.
const Volcano = "volcano"

// pinned holds the version of each chart that the program asks for by default.
var pinned = map[string]string{
	Volcano:                "1.15.0",
	"cloud-provider-azure": "1.36.0",
	"azuredisk-csi-driver": "1.34.5",
	"nvidia-device-plugin": "0.20.0",
	"gpu-operator":         "v26.3.2",
}

// standIn is the whole of a simulated chart: it shows the values that it was given.
const standIn = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-simulated
  namespace: {{ .Release.Namespace }}
data:
  values.json: {{ toJson .Values | quote }}
`

// Repository serves one chart of each name, under the pinned version and any other that it is told of.
type Repository struct {
	// URL is the repository's address.
	URL string
	// Simulated names the charts that are stand-ins.
	Simulated []string

	server  *httptest.Server
	sources map[string]string // a folder or an archive, by name

	mu       sync.Mutex
	versions []string
}

// Start serves the charts in dir, if that is not empty. For a chart that dir lacks it serves the folder volcano, or
// a simulated one.
func Start(volcano, dir string) (*Repository, error) {
	r := &Repository{sources: map[string]string{Volcano: volcano}}
	if dir != "" {
		if err := r.addCharts(dir); err != nil {
			return nil, err
		}
	}
	for name := range pinned {
		if r.sources[name] == "" {
			r.Simulated = append(r.Simulated, name)
		}
	}
	slices.Sort(r.Simulated)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /index.yaml", r.serveIndex)
	mux.HandleFunc("GET /{name}/{version}/{file}", r.serveChart)
	r.server = httptest.NewServer(mux)
	r.URL = r.server.URL
	return r, nil
}

// addCharts finds NAME, NAME.tgz or NAME-VERSION.tgz for each chart, and prefers the pinned version.
func (r *Repository) addCharts(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("CHARTS must be `upstream` or a folder of charts: %w", err)
	}
	found := false
	for name, version := range pinned {
		for _, entry := range entries {
			rest, named := strings.CutPrefix(entry.Name(), name)
			if named && (rest == "" || strings.HasSuffix(rest, ".tgz")) {
				r.sources[name], found = filepath.Join(dir, entry.Name()), true
				if rest == "-"+version+".tgz" {
					break
				}
			}
		}
	}
	if !found {
		return fmt.Errorf("CHARTS: %s holds no chart; name each folder or archive after its chart, as in gpu-operator or gpu-operator-v26.3.2.tgz", dir)
	}
	return nil
}

// Offer lists every chart under these versions too.
func (r *Repository) Offer(versions ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.versions = append(r.versions, versions...)
}

// Close stops the server.
func (r *Repository) Close() { r.server.Close() }

func (r *Repository) serveIndex(w http.ResponseWriter, _ *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := map[string][]any{}
	for name, version := range pinned {
		for _, version := range append([]string{version}, r.versions...) {
			// Helm keeps its downloads by file name alone.
			url := path.Join(name, version, name+"-"+version+".tgz")
			entries[name] = append(entries[name], map[string]any{"apiVersion": "v2", "name": name, "version": version, "urls": []string{url}})
		}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"apiVersion": "v1", "entries": entries})
}

func (r *Repository) serveChart(w http.ResponseWriter, req *http.Request) {
	archive, err := r.archive(req.PathValue("name"), req.PathValue("version"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = w.Write(archive)
}

func (r *Repository) archive(name, version string) ([]byte, error) {
	switch source := r.sources[name]; {
	case strings.HasSuffix(source, ".tgz"):
		return os.ReadFile(source)
	case source != "":
		return pack(name, version, os.DirFS(source))
	}
	return pack(name, version, fstest.MapFS{
		"Chart.yaml":            {Data: fmt.Appendf(nil, "{apiVersion: v2, name: %q, version: %q, description: simulated}", name, version)},
		"templates/values.yaml": {Data: []byte(standIn)},
	})
}

var versionLine = regexp.MustCompile(`(?m)^version:.*`)

// pack makes a chart's archive, in which every file lies in a folder of the chart's name.
// Like `helm package --version`, it sets the version, for which a chart's source often has a placeholder.
func pack(name, version string, chart fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	compressed, _ := gzip.NewWriterLevel(&archive, gzip.NoCompression)
	files := tar.NewWriter(compressed)
	err := fs.WalkDir(chart, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(chart, file)
		if err != nil {
			return err
		}
		if file == "Chart.yaml" {
			content = versionLine.ReplaceAllLiteral(content, fmt.Appendf(nil, "version: %q", version))
		}
		if err := files.WriteHeader(&tar.Header{Name: path.Join(name, file), Mode: 0o644, Size: int64(len(content))}); err != nil {
			return err
		}
		_, err = files.Write(content)
		return err
	})
	err = errors.Join(err, files.Close(), compressed.Close())
	return archive.Bytes(), err
}
