use std::rc::Rc;

use crate::{
    Answer, HttpRequest, HttpResponse, Input, Kind, Param, Proposal, Request, Result, Value,
};

/// What the suite says about a plugin, and about one use of an item.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The item's parameters, checked and with their defaults. A check has none.
    pub params: Value,
    /// The plugin's `config` table.
    pub config: Value,
    /// The content of the plugin's `config_file`.
    pub file: Rc<[u8]>,
    /// For a model, the suite's task.
    pub task: String,
    /// For a model, the names of a request's texts.
    pub inputs: Vec<String>,
}

pub(crate) type Perturber = Box<dyn Fn(&Input, &mut Proposal) -> Result<()>>;
pub(crate) type Predictor = Box<dyn Fn(&Request) -> Result<Answer>>;
type Prepare<T> = Box<dyn Fn(Setup) -> Result<T>>;
pub(crate) type Checker = fn(&Setup, &[Value]) -> Result<Value>;
pub(crate) type Requester = fn(&Setup, &Request) -> Result<HttpRequest>;
pub(crate) type Answerer = fn(&Setup, &Request, &HttpResponse) -> Result<Answer>;

pub(crate) enum Code {
    Perturbation(Prepare<Perturber>),
    Check(Checker),
    Model(Prepare<Predictor>),
    Service(Requester, Answerer),
}

/// A perturbation, a check or a model.
pub struct Item {
    pub(crate) code: Code,
    facts: Vec<(&'static str, Value)>,
    pub(crate) params: Vec<Value>,
}

impl Item {
    fn new(name: &str, code: Code) -> Self {
        Self {
            code,
            facts: vec![("name", name.into())],
            params: Vec::new(),
        }
    }

    fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.facts.push((key, value.into()));
        self
    }

    /// Returns a perturbation, which proposes sites for one input at a time.
    pub fn perturbation(
        name: &str,
        propose: fn(&Setup, &Input, &mut Proposal) -> Result<()>,
    ) -> Self {
        Self::prepared_perturbation(name, move |setup| {
            Ok(move |input: &Input, out: &mut Proposal| propose(&setup, input, out))
        })
    }

    /// Returns a perturbation that first reads its setup, once for each use, and may refuse it.
    pub fn prepared_perturbation<F>(
        name: &str,
        prepare: impl Fn(Setup) -> Result<F> + 'static,
    ) -> Self
    where
        F: Fn(&Input, &mut Proposal) -> Result<()> + 'static,
    {
        Self::new(
            name,
            Code::Perturbation(Box::new(move |setup| Ok(Box::new(prepare(setup)?)))),
        )
    }

    /// Returns a function that expressions can call. Its arguments are of the declared kinds.
    pub fn check(name: &str, args: &[Kind], result: Kind, call: Checker) -> Self {
        Self::new(name, Code::Check(call))
            .with("args", Value::from_iter(args.iter().copied()))
            .with("result", result)
    }

    /// Returns a model that is computed inside the sandbox.
    pub fn model(name: &str, predict: fn(&Setup, &Request) -> Result<Answer>) -> Self {
        Self::prepared_model(name, move |setup| {
            Ok(move |request: &Request| predict(&setup, request))
        })
    }

    /// Returns a model that first reads its setup, such as its weights, and may refuse it.
    pub fn prepared_model<F>(name: &str, prepare: impl Fn(Setup) -> Result<F> + 'static) -> Self
    where
        F: Fn(&Request) -> Result<Answer> + 'static,
    {
        Self::new(
            name,
            Code::Model(Box::new(move |setup| Ok(Box::new(prepare(setup)?)))),
        )
    }

    /// Returns a model behind an HTTP API. The host sends the requests and adds the secrets.
    pub fn service(name: &str, request: Requester, answer: Answerer) -> Self {
        Self::new(name, Code::Service(request, answer)).with("http", true)
    }

    /// Sets one sentence for listings.
    pub fn doc(self, doc: &str) -> Self {
        self.with("doc", doc)
    }

    /// Sets an input that shows a perturbation's effect, an expression that calls a check, or the
    /// lines of a `[model]` table.
    pub fn example(self, example: &str) -> Self {
        self.with("example", example)
    }

    /// Sets the table of parameters that the example needs.
    pub fn example_params(self, params: Value) -> Self {
        self.with("example_params", params)
    }

    /// Declares a parameter of a perturbation or a model.
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(Value::table(param.0));
        self
    }

    /// Says that a right model may answer differently after this perturbation.
    pub fn changes_meaning(self) -> Self {
        self.with("changes_meaning", true)
    }

    /// Says that the perturbation changes recordings and not text.
    pub fn audio(self) -> Self {
        self.with("audio", true)
    }

    /// Sets the share of sites that change where a test gives no `prob`.
    pub fn default_prob(self, prob: f64) -> Self {
        self.with("default_prob", prob)
    }

    /// Sets the rate that recordings are resampled to for a model.
    pub fn sample_rate(self, rate: usize) -> Self {
        self.with("sample_rate", rate)
    }

    /// Names the columns of the data that a model's requests must carry.
    pub fn columns(self, columns: &[&str]) -> Self {
        self.with("columns", Value::from_iter(columns.iter().copied()))
    }

    /// Sets what `jostle plugin inspect` tells the user to grant to a service: hosts, and headers
    /// with values such as `Bearer ${API_KEY}`.
    pub fn asks_for(self, hosts: &[&str], secrets: &[(&str, &str)]) -> Self {
        let secrets = Value::table(
            secrets
                .iter()
                .map(|&(header, value)| (header, value.into())),
        );
        self.with("hosts", Value::from_iter(hosts.iter().copied()))
            .with("secrets", secrets)
    }

    pub(crate) fn describe(&self) -> Value {
        Value::table(
            self.facts
                .iter()
                .cloned()
                .chain([("params", Value::List(self.params.clone()))]),
        )
    }
}

/// All that a plugin offers.
#[derive(Default)]
pub struct Module {
    pub(crate) perturbations: Vec<Item>,
    pub(crate) checks: Vec<Item>,
    pub(crate) models: Vec<Item>,
    pub(crate) config: Vec<Value>,
    version: String,
}

impl Module {
    /// Returns a module that offers nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the plugin's own version, such as `env!("CARGO_PKG_VERSION")`, which reports name.
    pub fn version(mut self, version: &str) -> Self {
        self.version = version.into();
        self
    }

    /// Adds a perturbation, a check or a model.
    pub fn item(mut self, item: Item) -> Self {
        match item.code {
            Code::Perturbation(_) => self.perturbations.push(item),
            Code::Check(_) => self.checks.push(item),
            Code::Model(_) | Code::Service(..) => self.models.push(item),
        }
        self
    }

    /// Declares a key of the suite's `config` table.
    pub fn config(mut self, param: Param) -> Self {
        self.config.push(Value::table(param.0));
        self
    }

    pub(crate) fn describe(&self) -> Value {
        let describe = |items: &[Item]| items.iter().map(Item::describe).collect();
        Value::table([
            ("version", self.version.as_str().into()),
            ("perturbations", describe(&self.perturbations)),
            ("checks", describe(&self.checks)),
            ("models", describe(&self.models)),
            ("config", Value::List(self.config.clone())),
        ])
    }
}
