package main

import (
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"gocloud.dev/blob"
	_ "gocloud.dev/blob/s3blob" // registers s3://
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/artifacts"
)

func artifactsCommand() *cobra.Command {
	var name, address string
	cmd := &cobra.Command{
		Use: "artifacts", Short: "Let people browse the files that jobs have uploaded",
		Example: "  bowsprit-controller artifacts --bucket example-prow-logs",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			bucket, err := blob.OpenBucket(cmd.Context(), "s3://"+name)
			if err != nil {
				return err
			}
			server := manager.Server{
				Name: "artifacts", ShutdownTimeout: new(5 * time.Second),
				Server: &http.Server{Addr: address, Handler: artifacts.Handler(name, bucket), ReadHeaderTimeout: time.Minute},
			}
			return server.Start(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&name, "bucket", "", "the name of the S3 bucket")
	cmd.Flags().StringVar(&address, "address", ":8888", "where to serve")
	_ = cmd.MarkFlagRequired("bucket") // It is defined just above.
	return cmd
}
