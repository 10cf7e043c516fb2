package registry

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"github.com/opencontainers/go-digest"
)

const (
	// bundleType starts the media type of every version of Sigstore's bundle.
	bundleType    = "application/vnd.dev.sigstore.bundle"
	statementType = "application/vnd.in-toto+json"
	signPredicate = "https://sigstore.dev/cosign/sign/v1"
	minRSABits    = 2048
)

var errOtherKey = errors.New("its signature was not made with this key, or is for other bytes")

type publicKey struct {
	pem []byte
	// signed reports whether a signature is over a SHA-256.
	signed func(hash, signature []byte) bool
}

// parseKey returns nil for nil, which demands no signature.
func parseKey(text []byte) (*publicKey, error) {
	if text == nil {
		return nil, nil
	}
	block, _ := pem.Decode(bytes.TrimPrefix(text, []byte("\ufeff")))
	if block != nil && strings.Contains(block.Type, "PRIVATE") {
		return nil, errors.New("`key` names a private key; give the public one, such as cosign.pub")
	}
	if block == nil || block.Type != "PUBLIC KEY" {
		return nil, errors.New("`key` must name a public key in PEM, such as cosign.pub")
	}
	parsed, err := x509.ParsePKIXPublicKey(block.Bytes)
	if err != nil {
		return nil, fmt.Errorf("`key` is damaged: %w", err)
	}
	if key, ok := parsed.(*ecdsa.PublicKey); ok && key.Curve == elliptic.P256() {
		return &publicKey{text, func(hash, signature []byte) bool { return ecdsa.VerifyASN1(key, hash, signature) }}, nil
	}
	if key, ok := parsed.(*rsa.PublicKey); ok && key.N.BitLen() >= minRSABits {
		return &publicKey{text, func(hash, signature []byte) bool {
			return rsa.VerifyPKCS1v15(key, crypto.SHA256, hash, signature) == nil
		}}, nil
	}
	return nil, errors.New("`key` must be ECDSA on P-256, as `cosign generate-key-pair` makes, or RSA of at least 2048 bits")
}

// envelope is DSSE's.
type envelope struct {
	Payload     []byte `json:"payload"`
	PayloadType string `json:"payloadType"`
	Signatures  []struct {
		Sig []byte `json:"sig"`
	} `json:"signatures"`
}

// verify checks that a Sigstore bundle holds this key's signature of what has the digest.
func (k *publicKey) verify(text []byte, subject digest.Digest) error {
	var bundle struct {
		Message *struct {
			Signature []byte `json:"signature"`
		} `json:"messageSignature"`
		Envelope *envelope `json:"dsseEnvelope"`
	}
	if json.Unmarshal(text, &bundle) != nil || (bundle.Message == nil) == (bundle.Envelope == nil) {
		return errors.New("its signature is not a Sigstore bundle, as cosign 3 writes")
	}
	if bundle.Envelope != nil {
		return k.verifyEnvelope(bundle.Envelope, subject)
	}
	if hash, _ := hex.DecodeString(subject.Encoded()); !k.signed(hash, bundle.Message.Signature) {
		return errOtherKey
	}
	return nil
}

func (k *publicKey) verifyEnvelope(e *envelope, subject digest.Digest) error {
	hash := sha256.Sum256(fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(e.PayloadType), e.PayloadType, len(e.Payload), e.Payload))
	if len(e.Signatures) != 1 || !k.signed(hash[:], e.Signatures[0].Sig) {
		return errOtherKey
	}
	var statement struct {
		PredicateType string `json:"predicateType"`
		Subject       []struct {
			Digest map[string]string `json:"digest"`
		} `json:"subject"`
	}
	// The same key may attest other things of an artifact, such as a scan that it failed.
	if e.PayloadType != statementType || json.Unmarshal(e.Payload, &statement) != nil || statement.PredicateType != signPredicate {
		return errors.New("what this key signed is an attestation, and no signature of `cosign sign`")
	}
	for _, signed := range statement.Subject {
		if signed.Digest["sha256"] == subject.Encoded() {
			return nil
		}
	}
	return fmt.Errorf("its signature is for another artifact than %s", subject)
}
