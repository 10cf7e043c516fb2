package sensitive

// keyShapes has a line for each kind of key: its name, and the shapes that it comes in.
//
// A shape is literal text and runs. <a36> is 36 bytes of a class, <a36+> at least 36, and <a8-10> from 8 to 10.
// A run takes all that it can, and gives nothing back. Where a prefix is telling, the length is only a
// floor, since providers lengthen their keys. The classes are:
//
//	d  digits                 l  small letters and digits    p  t and the dot
//	h  hexadecimal digits     a  letters and digits          b  t and + / =
//	u  capitals and digits    t  a and - _                 e  p and the tilde
const keyShapes = `1Password service account: ops_eyJ<b100+>
1Password secret key: A3-<u6>-<u6>-<u5>-<u5>-<u5>-<u5> A3-<u6>-<u11>-<u5>-<u5>-<u5>
Adafruit IO: aio_<a28>
Adobe client secret: p8e-<t32>
age secret key: AGE-SECRET-KEY-1<u58+>
Airtable personal token: pat<a14>.<h64>
Alibaba Cloud access key: LTAI<a12-20>
Anthropic API key: sk-ant-api<t20+>
Anthropic admin key: sk-ant-admin<t20+>
Anthropic OAuth token: sk-ant-oat<t20+> sk-ant-ort<t20+>
Apify: apify_api_<a30+>
Artifactory API key: AKCp<a60+>
Artifactory reference token: cmVmdGtu<a50+>
Atlassian API token: ATATT3<b100+> ATCTT3<b100+>
AWS access key: AKIA<u16+> ABIA<u16> ACCA<u16>
AWS temporary access key: ASIA<u16+>
AWS session token: IQoJb3JpZ2lu<b100+> FwoGZXIvYXdz<b100+>
AWS Bedrock long-term key: ABSK<b60+>
AWS Bedrock short-term key: bedrock-api-key-<b28+>
Azure AI services key: <a52>JQQJ99<a26>
Azure Entra client secret: <e3>8Q~<e31+> <e3>7Q~<e31+>
Bitbucket app password: ATBB<a28+>
Brevo: xkeysib-<h64>-<a16> xsmtpsib-<h64>-<a16>
Buildkite: bkua_<a40+> bkct_<t30+>
Cerebras: csk-<l40+>
CircleCI: CCIPAT_<t50+> CCIPRJ_<t50+>
Clojars: CLOJARS_<a60>
Cloudflare API token: cfut_<a40+> cfat_<a40+> cfk_<a40+>
Cloudflare origin CA key: v1.0-<h24>-<h100+>
Contentful: CFPAT-<t40+>
crates.io: cio<a32>
Databricks: dapi<h32>-<d1> dapi<h32>
Deno Deploy: ddp_<a36+> ddo_<a36+>
DigitalOcean personal token: dop_v1_<h64>
DigitalOcean OAuth token: doo_v1_<h64> dor_v1_<h64>
Discord webhook: discord.com/api/webhooks/<d17-20>/<t60+> discordapp.com/api/webhooks/<d17-20>/<t60+>
Discord bot token: M<a23-25>.<t6>.<t27-38> N<a23-25>.<t6>.<t27-38> O<a23-25>.<t6>.<t27-38>
Docker Hub: dckr_pat_<t24+> dckr_oat_<t24+>
Doppler: dp.pt.<a40+> dp.st.<p40+> dp.sa.<a40+> dp.ct.<a40+> dp.scim.<a40+> dp.audit.<a40+>
Dropbox: sl.<p130+>
Duffel: duffel_live_<t40+> duffel_test_<t40+>
Dynatrace: dt0c01.<a24>.<a64> dt0s<d2>.<a8-24>.<a64>
EasyPost: EZAK<a54> EZTK<a54>
ElevenLabs: sk_<h48>
Facebook access token: EAA<a90+>
Figma: figd_<t36+>
Firebase messaging key: AAAA<t7>:APA91b<t100+>
Fireworks AI: fw_<a22-26>
Flutterwave: FLWSECK-<h32>-X FLWSECK_TEST-<h32>-X
Fly.io: fo1_<t40+> fm2_<b100+> fm1r_<b100+> fm1a_<b100+>
Frame.io: fio-u-<b60+>
GitHub personal token: ghp_<a36+>
GitHub fine-grained token: github_pat_<t40+>
GitHub OAuth token: gho_<a36+>
GitHub app token: ghu_<a36+> ghs_<a36+> ghs_<d1-12>_<p36+>
GitHub refresh token: ghr_<a36+>
GitLab personal token: glpat-<t20+> glpat-<t20+>.<l2>.<l9> glpat-<t20+>.<l9>
GitLab deploy token: gldt-<t20+>
GitLab runner token: glrt-<p20+> glrtr-<p20+> GR1348941<t20+>
GitLab job token: glcbt-<p20+>
GitLab trigger token: glptt-<t20+>
GitLab feed token: glft-<t20+>
GitLab mail token: glimt-<t20+>
GitLab agent token: glagent-<p20+>
GitLab application secret: gloas-<t20+>
GitLab SCIM token: glsoat-<t20+>
GitLab feature flag token: glffct-<t20+>
GitLab workspace token: glwt-<t20+>
Google API key: AIza<t35+>
Google AQ key: AQ.<t30+>
Google OAuth client secret: GOCSPX-<t24+>
Google OAuth access token: ya29.<p30+>
Google OAuth refresh token: 1//0<t40+>
Grafana service account: glsa_<a32>_<h8>
Grafana Cloud: glc_<b32+>
Grafana API key: eyJrIjoi<b60+>
Groq: gsk_<a40+>
HashiCorp Terraform: <a14>.atlasv1.<b60+>
HashiCorp Vault: hvs.<t24+> hvb.<t24+> hvr.<t24+>
Heroku: HRKU-<t36+>
HubSpot: pat-na1-<t36> pat-na2-<t36> pat-eu1-<t36>
Hugging Face: hf_<a30+> api_org_<a30+>
Jina AI: jina_<t60+>
LangSmith: lsv2_pt_<t32+> lsv2_sk_<t32+>
Linear: lin_api_<a40+> lin_oauth_<a40+>
LlamaCloud: llx-<a44+>
Mailchimp: <h32>-us<d1-2>
Mailgun: key-<h32>
Mapbox secret token: sk.eyJ<p60+>
Neon: napi_<l60+> npg_<a12>
Netlify: nfp_<a36+>
New Relic: NRAK-<u27> NRII-<t32> NRAA-<h27>
Notion: ntn_<a40+> secret_<a43>
npm: npm_<a36+>
NuGet: oy2<l43>
NVIDIA: nvapi-<t60+>
OpenAI project key: sk-proj-<t20+>
OpenAI service account key: sk-svcacct-<t20+>
OpenAI admin key: sk-admin-<t20+>
OpenAI user key, and others with its prefix: sk-<t20+>
OpenRouter: sk-or-v1-<h64>
OpenShift: sha256~<t43>
Perplexity: pplx-<a40+>
Pinecone: pcsk_<t50+>
Plaid access token: access-production-<t36> access-development-<t36> access-sandbox-<t36>
PlanetScale: pscale_tkn_<p32+> pscale_pw_<p32+> pscale_oauth_<p32+>
PostHog personal key: phx_<a40+>
Postman: PMAK-<h24>-<h34>
Prefect: pnu_<a36+> pnb_<a36+>
Pulumi: pul-<h40>
PyPI: pypi-<t50+>
ReadMe: rdme_<l70>
Render: rnd_<a28+>
Replicate: r8_<a37+>
Resend: re_<a8>_<a24>
RubyGems: rubygems_<h48>
RunPod: rpa_<a40+>
SendGrid: SG.<p60+>
Sentry: sntrys_<b60+> sntryu_<h64>
Shippo: shippo_live_<h40> shippo_test_<h40>
Shopify access token: shpat_<h32> shpca_<h32> shppa_<h32>
Shopify shared secret: shpss_<h32>
Slack bot token: xoxb-<t20+>
Slack user token: xoxp-<t20+>
Slack app token: xapp-<t20+>
Slack configuration token: xoxe.xoxp-<t20+> xoxe.xoxb-<t20+>
Slack refresh token: xoxe-<t20+> xoxr-<t20+>
Slack session token: xoxc-<t20+> xoxs-<t20+> xoxd-<b20+>
Slack workspace token: xoxa-<t20+> xoxo-<t20+> xwfp-<t20+>
Slack webhook: hooks.slack.com/services/<b40+> hooks.slack.com/workflows/<b40+> hooks.slack.com/triggers/<b40+>
SonarQube: squ_<h40> sqp_<h40> sqa_<h40>
Sourcegraph: sgp_<t40+>
Square: sq0atp-<t22+> sq0csp-<t43+> EAAA<t60+>
Stripe secret key: sk_live_<a20+> sk_test_<a20+> sk_org_<t20+>
Stripe restricted key: rk_live_<a20+> rk_test_<a20+>
Stripe webhook secret: whsec_<b32+>
Supabase: sbp_<h40> sb_secret_<t30+>
Tailscale: tskey-<t30+>
Tavily: tvly-<t32+>
Telegram bot token: <d8-10>:AA<t33> bot<d8-10>:AA<t33>
Together AI: tgp_v1_<t40+>
Twilio API key: SK<h32>
Typeform: tfp_<t40+>
Vercel: vcp_<a40+> vck_<a40+> vercel_blob_rw_<t30+>
Weights & Biases: wandb_v1_<t70+>
xAI: xai-<a60+>
Yandex Cloud: AQVN<t35-38>
`
