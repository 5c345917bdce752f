package karpenter

import (
	"bytes"

	"github.com/aws/karpenter-provider-aws/pkg/apis"
)

const crdCredit = "# These CRDs are Karpenter's. Copyright Amazon.com, Inc. or its affiliates. Apache License 2.0.\n"

// crdFile needs no annotations: the cluster's kustomization syncs every CRD first, and never prunes one.
func crdFile(header []byte) []byte {
	const separator = "---\n"
	var documents [][]byte
	for _, crd := range [][]byte{apis.EC2NodeClassCRD, apis.NodeClaimCRD, apis.NodeOverlayCRD, apis.NodePoolCRD} {
		documents = append(documents, bytes.TrimPrefix(crd, []byte(separator)))
	}
	return bytes.Join([][]byte{header, []byte(crdCredit), bytes.Join(documents, []byte(separator))}, nil)
}
