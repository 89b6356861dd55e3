package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/deadpan/deadpan/internal/safefile"
)

// source is a model's files: a folder, which for a Hugging Face name fills as they are asked for.
type source struct {
	folder string
	remote string // empty for a local folder
}

func locate(name string) (source, error) {
	if isFolder(name) {
		return source{folder: name}, nil
	}
	name = strings.TrimPrefix(name, Prefix)
	if !regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`).MatchString(name) {
		return source{}, errors.New("neither a folder nor a Hugging Face name such as FacebookAI/roberta-base")
	}
	endpoint := strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	folder, err := inCache("encoders", name)
	return source{folder, endpoint + "/" + name + "/resolve/main/"}, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func inCache(kind, name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "deadpan", kind, name), err
}

// read returns a file, or an error that is fs.ErrNotExist if the model has none such.
func (s source) read(ctx context.Context, file string) ([]byte, error) {
	path := filepath.Join(s.folder, file)
	data, err := os.ReadFile(path)
	if s.remote == "" || !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if _, err := os.Stat(path + absent); err == nil {
		return nil, fmt.Errorf("%s: %w", file, fs.ErrNotExist)
	}
	if err := download(ctx, s.remote+file, path); err != nil {
		return nil, fmt.Errorf("downloading %s: %w", file, err)
	}
	return os.ReadFile(path)
}

// absent marks a file that the hub does not have, so that a second run needs no network.
const absent = ".absent"

func download(ctx context.Context, address, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound:
		if file := filepath.Base(path); file != configFile && file != weightsFile {
			_ = os.WriteFile(path+absent, nil, 0o666)
		}
		return fs.ErrNotExist
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the hub answered %s: check the name, or set HF_TOKEN for a private model", response.Status)
	default:
		return fmt.Errorf("the hub answered %s", response.Status)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := safefile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := io.Copy(file, response.Body); err != nil {
		return err
	}
	return file.Commit()
}
