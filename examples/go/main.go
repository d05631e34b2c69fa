// Agrees on keys as production would: with a client certificate, and with sealed private keys.
//
// Usage: go run . TARGET [CA_FILE [CERT_FILE KEY_FILE]]
package main

//go:generate buf generate

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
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
  "retryThrottling": {"maxTokens": 100, "tokenRatio": 0.5},
  "methodConfig": [{
    "name": [{"service": "isokex.v1.KeyExchangeService"}],
    "retryPolicy": {
      "maxAttempts": 4, "initialBackoff": "0.05s", "maxBackoff": "1s", "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]}}]}`

// gRPC retries only a call that fits here, and a Batch may have 4 MiB.
const retryBufferBytes = 5 << 20

func loadCredentials(tlsFiles []string) (credentials.TransportCredentials, error) {
	if len(tlsFiles) == 0 {
		return insecure.NewCredentials(), nil
	}
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	authority, err := os.ReadFile(tlsFiles[0])
	if err != nil {
		return nil, err
	}
	if !config.RootCAs.AppendCertsFromPEM(authority) {
		return nil, errors.New("CA_FILE holds no certificate")
	}
	if len(tlsFiles) == 3 {
		identity, err := tls.LoadX509KeyPair(tlsFiles[1], tlsFiles[2])
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{identity}
	}
	return credentials.NewTLS(config), nil
}

func connect(target string, tlsFiles []string) (*grpc.ClientConn, error) {
	transport, err := loadCredentials(tlsFiles)
	if err != nil {
		return nil, err
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithDefaultServiceConfig(serviceConfig),
		grpc.WithDefaultCallOptions(grpc.MaxRetryRPCBufferSize(retryBufferBytes)),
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

func report(name string, ours, theirs []byte) error {
	if !bytes.Equal(ours, theirs) {
		return errors.New("the secrets differ")
	}
	fmt.Printf("%s: both sides hold the same %d-byte secret\n", name, len(ours))
	return nil
}

func withACiphertext(ctx context.Context, service api.KeyExchangeServiceClient) error {
	const suite = api.Suite_SUITE_X_WING
	// The receiver publishes a public key. The private key comes back sealed.
	pair, err := service.GenerateKeyPair(ctx, &api.GenerateKeyPairRequest{Suite: suite, Seal: true})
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
	return report("X-Wing", sent.SharedSecret, received.SharedSecret)
}

// Only for parties who cannot send a ciphertext. Each has published a key.
func withoutTalking(ctx context.Context, service api.KeyExchangeServiceClient) (err error) {
	const suite = api.Suite_SUITE_CTIDH_1024_X25519
	var pairs [2]*api.GenerateKeyPairResponse
	for i := range pairs {
		if pairs[i], err = service.GenerateKeyPair(ctx, &api.GenerateKeyPairRequest{Suite: suite, Seal: true}); err != nil {
			return err
		}
	}
	var agreed [2]*api.ComputeSharedSecretResponse
	for i := range pairs {
		agreed[i], err = service.ComputeSharedSecret(ctx, &api.ComputeSharedSecretRequest{
			Suite: suite, PrivateKey: pairs[i].PrivateKey, PeerPublicKey: pairs[1-i].PublicKey,
			Derive: &api.KeyDerivation{Length: 32}})
		if err != nil {
			return err
		}
	}
	return report("CTIDH", agreed[0].SharedSecret, agreed[1].SharedSecret)
}

func run(target string, tlsFiles []string) error {
	connection, err := connect(target, tlsFiles)
	if err != nil {
		return err
	}
	defer connection.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	service := api.NewKeyExchangeServiceClient(connection)
	if err := withACiphertext(ctx, service); err != nil {
		return err
	}
	return withoutTalking(ctx, service)
}

func main() {
	if len(os.Args) != 2 && len(os.Args) != 3 && len(os.Args) != 5 {
		log.Fatal("usage: go run . TARGET [CA_FILE [CERT_FILE KEY_FILE]]")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}
