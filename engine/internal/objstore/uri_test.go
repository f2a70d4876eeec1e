package objstore

import (
	"slices"
	"testing"
)

func TestWhereRequestsGo(t *testing.T) {
	for _, name := range []string{"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_CA_BUNDLE"} {
		t.Setenv(name, "")
	}
	client := New(Options{})
	for _, e := range []Endpoint{{Host: "blade.example", URL: "http://10.0.0.5:9000/"}, {URL: "https://127.0.0.1:1", Buckets: []string{"sample"}}} {
		if err := client.SetEndpoint(e); err != nil {
			t.Fatal(err)
		}
	}
	for uri, want := range map[string]string{
		"s3://b/k%20": "us-east-1 https://b.s3.us-east-1.amazonaws.com/k%2520",
		"s3://b.c/k":  "us-east-1 https://s3.us-east-1.amazonaws.com/b.c/k",
		"https://s3.eu-west-1.amazonaws.com/b/k%20+":    "eu-west-1 https://s3.eu-west-1.amazonaws.com/b/k%20%2B",
		"https://b.s3-us-west-2.amazonaws.com/k":        "us-west-2 https://b.s3-us-west-2.amazonaws.com/k",
		"https://my-data-1.s3.amazonaws.com/k":          "us-east-1 https://my-data-1.s3.amazonaws.com/k",
		"https://b.storage.googleapis.com/k":            "us-east-1 https://b.storage.googleapis.com/k",
		"s3://s3.eu-central-1.wasabisys.com/b/k":        "eu-central-1 https://s3.eu-central-1.wasabisys.com/b/k",
		"s3://minio:9000/b/k":                           "us-east-1 https://minio:9000/b/k",
		"s3://blade.example/b/k":                        "us-east-1 http://10.0.0.5:9000/b/k",
		"https://BLADE.example/b/k":                     "us-east-1 http://10.0.0.5:9000/b/k",
		"s3://sample/k":                                 "us-east-1 https://127.0.0.1:1/sample/k",
		"https://sample.s3.us-east-1.amazonaws.com/k":   "us-east-1 https://127.0.0.1:1/sample/k",
		"https://s3.us-east-1.amazonaws.com/sample/k":   "us-east-1 https://127.0.0.1:1/sample/k",
		"https://host.example/b/k?X-Amz-Signature=a%2F": "us-east-1 https://host.example/b/k?X-Amz-Signature=a%2F",
	} {
		location, err := client.Locate(uri, Credential{})
		if err != nil {
			t.Fatal(err)
		}
		s := location.Store.(*bucketStore)
		if got := s.region + " " + s.httpRequest(request{key: location.Key}, s.region).URL.String(); got != want {
			t.Errorf("%s goes to %s, want %s", uri, got, want)
		}
	}
}

func TestRemoteFilesReferOnlyToTheirOwnStore(t *testing.T) {
	location, _ := New(Options{}).Locate("http://127.0.0.1:1/a/metadata.json", Credential{})
	if store, key, err := location.Store.Resolve("s3a://b/x=%2F/y"); err != nil || store.ID() != "http://127.0.0.1:1/b" || key != "x=%2F/y" {
		t.Errorf("got %v, %q, %v", store, key, err)
	}
	for _, uri := range []string{"/etc/passwd", "file:///etc/passwd", "https://elsewhere.example/b/k", "s3://elsewhere.example:1/b/k"} {
		if _, _, err := location.Store.Resolve(uri); err == nil {
			t.Errorf("%s was accepted", uri)
		}
	}
}

func TestSplitURIs(t *testing.T) {
	for list, want := range map[string][]string{
		"a.csv,b.csv":                 {"a.csv", "b.csv"},
		" s3://b/x ,\n s3://b/y, ":    {"s3://b/x", "s3://b/y"},
		"s3://b/city=Paris,TX/*,/tmp": {"s3://b/city=Paris,TX/*", "/tmp"},
	} {
		if got := SplitURIs(list); !slices.Equal(got, want) {
			t.Errorf("%q splits into %q", list, got)
		}
	}
}

func TestRedact(t *testing.T) {
	for list, want := range map[string]string{
		"https://h/b/k?X-Amz-Credential=c&X-Amz-Signature=s, https://h/k?sv=1&sig=s": "https://h/b/k,https://h/k",
		"s3://key:se/cret@bucket/k":      "s3://bucket/k",
		"http://h:9000/b/me@x/part-?.pq": "http://h:9000/b/me@x/part-?.pq",
	} {
		if got := Redact(list); got != want {
			t.Errorf("%q is shown as %q, want %q", list, got, want)
		}
	}
}
