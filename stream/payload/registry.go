package payload

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/twmb/avro"
	"github.com/twmb/franz-go/pkg/sr"
)

const (
	frameBytes = 5 // a zero, then the schema's id

	registryTimeout = 10 * time.Second
	// A registry's replica may lag, so an unknown id is asked for again.
	unknownSchemaTTL = time.Second
	maxUnknown       = 10_000
)

var errNoRegistry = errors.New("the value is binary, and framed as by a Schema Registry; name that with --schema-registry")

// ErrRegistryRefused marks a refused login, which waiting will not mend.
var ErrRegistryRefused = errors.New("login refused; give it in the URL, as https://user:password@host")

// Registry reads Avro and JSON values that a Schema Registry has framed. It is
// safe for concurrent use.
type Registry struct {
	client *sr.Client
	host   string

	mu      sync.RWMutex
	schemas map[uint32]schema
	unknown map[uint32]time.Time
}

// schema is JSON if it has neither field.
type schema struct {
	avro     *avro.Schema
	unusable error
}

// NewRegistry takes an http or https URL, which may hold a user and password.
func NewRegistry(address string) (*Registry, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("not a URL such as http://localhost:8081") // never quoted: it may hold a password
	}
	options := []sr.ClientOpt{sr.HTTPClient(&http.Client{Timeout: registryTimeout}), sr.UserAgent("deadpan")}
	if user := parsed.User; user != nil {
		password, _ := user.Password()
		options, parsed.User = append(options, sr.BasicAuth(user.Username(), password)), nil
	}
	client, err := sr.NewClient(append(options, sr.URLs(parsed.String()))...)
	return &Registry{client: client, host: parsed.Host, schemas: map[uint32]schema{}, unknown: map[uint32]time.Time{}}, err
}

func isFramed(value []byte) bool { return len(value) > frameBytes && value[0] == 0 }

// Fetch gets the schema that value names, if any, so that a Decoder can read
// it. An error says that the registry gave no answer, and nothing about value.
func (r *Registry) Fetch(ctx context.Context, value []byte) error {
	if !isFramed(value) {
		return nil
	}
	id := binary.BigEndian.Uint32(value[1:])
	r.mu.RLock()
	_, known := r.schemas[id]
	asked := r.unknown[id]
	r.mu.RUnlock()
	if known || time.Since(asked) < unknownSchemaTTL {
		return nil
	}

	found, err := r.download(ctx, id)
	response, answered := errors.AsType[*sr.ResponseError](err)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case err == nil:
		r.schemas[id] = found
	case answered && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden):
		return fmt.Errorf("the Schema Registry at %s: %w", r.host, ErrRegistryRefused)
	case answered && response.ErrorCode >= 40401 && response.ErrorCode <= 40403: // a bare 404 comes from a wrong URL
		if len(r.unknown) == maxUnknown {
			clear(r.unknown)
		}
		r.unknown[id] = time.Now()
	default:
		return fmt.Errorf("cannot get schema %d from the Schema Registry at %s: %w", id, r.host, err)
	}
	return nil
}

func (r *Registry) download(ctx context.Context, id uint32) (schema, error) {
	if int32(id) < 0 {
		return schema{}, &sr.ResponseError{ErrorCode: 40403} // a registry's ids are Java ints
	}
	found, err := r.client.SchemaByID(ctx, int(id))
	switch {
	case err != nil || found.Type == sr.TypeJSON:
		return schema{}, err
	case found.Type != sr.TypeAvro:
		return schema{unusable: fmt.Errorf("schema %d is %s, and only Avro and JSON are read", id, found.Type)}, nil
	}
	texts, err := r.withReferences(ctx, found, map[sr.SchemaReference]bool{})
	if err != nil {
		return schema{}, err
	}
	var result schema
	var names avro.SchemaCache
	for _, text := range texts {
		if result.avro, err = names.Parse(text); err != nil {
			return schema{unusable: fmt.Errorf("schema %d: %w", id, err)}, nil
		}
	}
	return result, nil
}

// withReferences returns a schema's text after those of the schemas it uses.
func (r *Registry) withReferences(ctx context.Context, s sr.Schema, seen map[sr.SchemaReference]bool) (texts []string, err error) {
	for _, reference := range s.References {
		if seen[reference] {
			continue
		}
		seen[reference] = true
		used, err := r.client.SchemaByVersion(sr.WithParams(ctx, sr.ShowDeleted), reference.Subject, reference.Version)
		if err != nil {
			return nil, err
		}
		more, err := r.withReferences(ctx, used.Schema, seen)
		if err != nil {
			return nil, err
		}
		texts = append(texts, more...)
	}
	return append(texts, s.Schema), nil
}

// unframe returns a framed value as JSON.
func (r *Registry) unframe(value []byte, noText bool) ([]byte, error) {
	if r == nil {
		return nil, errNoRegistry
	}
	id, body := binary.BigEndian.Uint32(value[1:]), value[frameBytes:]
	r.mu.RLock()
	s, known := r.schemas[id]
	r.mu.RUnlock()
	switch {
	case !known:
		return nil, fmt.Errorf("the Schema Registry at %s has no schema %d", r.host, id)
	case s.avro == nil:
		return body, s.unusable
	}
	converted, err := avroToJSON(s.avro, body)
	switch {
	case err == nil:
		return converted, nil
	case noText: // the library's errors may quote a value
		return nil, fmt.Errorf("the value does not fit Avro schema %d", id)
	}
	return nil, fmt.Errorf("the value does not fit Avro schema %d: %w", id, err)
}

func avroToJSON(s *avro.Schema, body []byte) ([]byte, error) {
	var decoded any
	rest, err := s.Decode(body, &decoded)
	if err != nil {
		return nil, err
	}
	if len(rest) > 0 {
		return nil, fmt.Errorf("%d bytes are left over", len(rest))
	}
	if text, ok := decoded.(string); ok {
		return []byte(text), nil
	}
	return s.EncodeJSON(decoded)
}
