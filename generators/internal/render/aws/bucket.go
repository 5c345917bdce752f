package aws

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// BucketUse is what a program does with the bucket.
type BucketUse uint8

// The uses. Only the last reaches names.StateFolder.
const (
	NoBucket BucketUse = iota
	ReadsLogs
	WritesLogs
	KeepsState
)

const writeObjects = "s3:GetObject s3:PutObject s3:AbortMultipartUpload"

func bucketARN(cluster *fleet.Cluster, installation *fleet.Installation) string {
	return "arn:" + cluster.Partition() + ":s3:::" + installation.Bucket
}

// BucketRights include listing, without which S3 answers "forbidden" for a missing object.
func BucketRights(cluster *fleet.Cluster, installation *fleet.Installation, use BucketUse) []Statement {
	if installation == nil || use == NoBucket {
		return nil
	}
	bucket := bucketARN(cluster, installation)
	list, state := allow("List", "s3:ListBucket", nil, bucket), bucket+"/"+names.StateFolder+"/*"
	// Neither code from a pull request nor a web page may reach the state that Prow acts on.
	notState := Statement{Sid: "NotProwState", Effect: "Deny", Action: []string{"s3:*"}, Resource: Resources{state}}
	switch use {
	case ReadsLogs:
		return []Statement{list, allow("Read", "s3:GetObject", nil, bucket+"/*"), notState}
	case WritesLogs:
		return []Statement{list, allow("ReadAndWrite", writeObjects, nil, bucket+"/*"), notState}
	}
	return []Statement{list, allow("KeepState", writeObjects, nil, state)}
}

// prowRights are for one role that all of Prow's programs share.
func prowRights(cluster *fleet.Cluster, installation *fleet.Installation) []Statement {
	bucket := bucketARN(cluster, installation)
	return []Statement{allow("List", "s3:ListBucket", nil, bucket), allow("ReadAndWrite", writeObjects, nil, bucket+"/*")}
}
