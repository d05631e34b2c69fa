// Agrees on a key with X-Wing. Usage: go run . TARGET [CA_FILE]
package main

//go:generate buf generate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	api "isokex/examples/go/isokexv1"
)

// The server keeps no state, so every call is safe to retry, on any replica.
const serviceConfig = `{
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [{"service": "isokex.v1.KeyExchangeService"}],
    "retryPolicy": {
      "maxAttempts": 4, "initialBackoff": "0.05s", "maxBackoff": "1s", "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]}}]}`

func connect(target string, caFile []string) (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if len(caFile) > 0 {
		var err error
		if transport, err = credentials.NewClientTLSFromFile(caFile[0], ""); err != nil {
			return nil, err
		}
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithDefaultServiceConfig(serviceConfig),
	}
	// Other languages have "ipv4:A,B" built in.
	if list, found := strings.CutPrefix(target, "ipv4:"); found {
		var replicas resolver.State
		for address := range strings.SplitSeq(list, ",") {
			replicas.Addresses = append(replicas.Addresses,
				resolver.Address{Addr: address, ServerName: address})
		}
		fixed := manual.NewBuilderWithScheme("ipv4")
		fixed.InitialState(replicas)
		options = append(options, grpc.WithResolvers(fixed))
	}
	return grpc.NewClient(target, options...)
}

func exchange(service api.KeyExchangeServiceClient) error {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	const suite = api.Suite_SUITE_X_WING

	// The receiver publishes a public key.
	pair, err := service.GenerateKeyPair(ctx, &api.GenerateKeyPairRequest{Suite: suite})
	if err != nil {
		return err
	}
	// The sender keeps the secret, and sends the ciphertext.
	sent, err := service.Encapsulate(ctx, &api.EncapsulateRequest{Suite: suite, PublicKey: pair.PublicKey})
	if err != nil {
		return err
	}
	received, err := service.Decapsulate(ctx, &api.DecapsulateRequest{
		Suite: suite, PrivateKey: pair.PrivateKey, Ciphertext: sent.Ciphertext})
	if err != nil {
		return err
	}
	if !bytes.Equal(received.SharedSecret, sent.SharedSecret) {
		return errors.New("the secrets differ")
	}
	fmt.Printf("both sides hold the same %d-byte secret\n", len(sent.SharedSecret))
	return nil
}

func main() {
	if len(os.Args) != 2 && len(os.Args) != 3 {
		log.Fatal("usage: go run . TARGET [CA_FILE]")
	}
	connection, err := connect(os.Args[1], os.Args[2:])
	if err != nil {
		log.Fatal(err)
	}
	defer connection.Close()
	if err := exchange(api.NewKeyExchangeServiceClient(connection)); err != nil {
		log.Fatal(err)
	}
}
