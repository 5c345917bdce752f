// Package s3 is a stand-in for S3 that keeps objects in memory.
package s3

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

// Server is a running stand-in. A bucket exists as soon as it is used.
type Server struct {
	server  *httptest.Server
	backend *s3mem.Backend
	// Missing has the names of buckets that are not to exist.
	Missing sync.Map
}

// Start serves the API on loopback until Close.
func Start(authority *iam.Authority) *Server {
	s := &Server{backend: s3mem.New()}
	api := gofakes3.New(s.backend, gofakes3.WithAutoBucket(true)).Server()
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		bucket, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if _, isMissing := s.Missing.Load(bucket); isMissing {
			http.Error(w, "<Error><Code>NoSuchBucket</Code></Error>", http.StatusNotFound)
		} else if authority.Check(r, requestOf(r, bucket, key)) != nil {
			http.Error(w, "<Error><Code>AccessDenied</Code></Error>", http.StatusForbidden)
		} else {
			api.ServeHTTP(w, r)
		}
	}))
	return s
}

func requestOf(r *http.Request, bucket, key string) iam.Request {
	request := iam.Request{Action: "s3:PutObject", Resource: "arn:aws:s3:::" + bucket + "/" + key}
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case reads && key == "":
		return iam.Request{Action: "s3:ListBucket", Resource: "arn:aws:s3:::" + bucket}
	case reads:
		request.Action = "s3:GetObject"
	case r.Method == http.MethodDelete && r.URL.Query().Has("uploadId"):
		request.Action = "s3:AbortMultipartUpload"
	case r.Method == http.MethodDelete:
		request.Action = "s3:DeleteObject"
	}
	return request
}

// Close stops the server.
func (s *Server) Close() { s.server.Close() }

// URL is the API's endpoint.
func (s *Server) URL() string { return s.server.URL }

// Object returns an object's content.
func (s *Server) Object(bucket, key string) ([]byte, error) {
	object, err := s.backend.GetObject(bucket, key, nil)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(object.Contents)
	return data, errors.Join(err, object.Contents.Close())
}

// Put writes an object, as a job's sidecar would.
func (s *Server) Put(bucket, key string, data []byte) error {
	_ = s.backend.CreateBucket(bucket) // It may exist.
	_, err := s.backend.PutObject(bucket, key, map[string]string{}, bytes.NewReader(data), int64(len(data)), nil)
	return err
}
