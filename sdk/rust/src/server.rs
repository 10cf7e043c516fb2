//! What the exports that [`crate::export`] writes call.

use std::cell::RefCell;

use crate::model::strings;
use crate::module::{Answerer, Code, Perturber, Predictor, Requester};
use crate::wire::{Reader, Writer, ROW_HEAD};
use crate::{HttpResponse, Module, Proposal, Request, Result, Setup, Value};

thread_local! {
    static SERVER: RefCell<Server> = RefCell::default();
}

pub fn start(module: impl FnOnce() -> Module) {
    std::panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message = payload
            .downcast_ref::<&str>()
            .copied()
            .or(payload.downcast_ref::<String>().map(String::as_str));
        let place = panic
            .location()
            .map_or(String::new(), |place| format!(" (at {place})"));
        crate::log(&format!(
            "panic: {}{place}",
            message.unwrap_or("no message")
        ));
    }));
    with(|server| server.state.module = module());
}

pub fn with<T>(call: impl FnOnce(&mut Server) -> T) -> T {
    SERVER.with_borrow_mut(call)
}

#[derive(Clone, Copy)]
pub enum Call {
    Init,
    Open,
    Perturb,
    Check,
    Predict,
    Request,
    Answer,
}

#[derive(Default)]
pub struct Server {
    request: Vec<u8>,
    reply: Writer,
    state: State,
}

impl Server {
    pub fn alloc(&mut self, size: usize) -> usize {
        self.request = vec![0; size];
        self.request.as_mut_ptr() as usize
    }

    pub fn describe(&mut self) -> u64 {
        let mut json = String::new();
        self.state.module.describe().write_json(&mut json);
        self.reply.0 = json.into_bytes();
        self.place()
    }

    pub fn serve(&mut self, call: Call, size: usize) -> u64 {
        let (mut rows, out) = (Reader(&self.request[..size]), &mut self.reply);
        let (item, number, count) = (rows.u32(), rows.u32(), rows.u32());
        out.0.clear();
        if let (Call::Perturb, Some(Some(Use::Perturbation(propose)))) =
            (call, self.state.uses.get(number))
        {
            Proposal::collect(rows, count, out, propose);
            return self.place();
        }
        for _ in 0..count {
            let start = out.0.len();
            out.0.extend_from_slice(&[0; ROW_HEAD]);
            if let Err(error) = self
                .state
                .answer(call, item, number, Reader(rows.bytes()), out)
            {
                out.fail_row(start, &error);
            }
            out.end_row(start);
        }
        self.place()
    }

    fn place(&self) -> u64 {
        ((self.reply.0.as_ptr() as u64) << 32) | self.reply.0.len() as u64
    }
}

/// An item with its parameters.
enum Use {
    Perturbation(Perturber),
    Model(Predictor),
    Service(Setup, Requester, Answerer),
}

#[derive(Default)]
struct State {
    module: Module,
    setup: Setup,
    uses: Vec<Option<Use>>,
    strict: bool,
}

impl State {
    /// Writes a row's payload.
    fn answer(
        &mut self,
        call: Call,
        item: usize,
        number: usize,
        mut row: Reader,
        out: &mut Writer,
    ) -> Result<()> {
        let value = match (call, self.uses.get(number).and_then(Option::as_ref)) {
            (Call::Init, _) => {
                let row = row.value();
                (self.setup.config, self.setup.file) =
                    (row["config"].clone(), row["file"].bytes().into());
                self.strict = row["strict"].is_true();
                if self.strict {
                    self.setup.config.watch(&self.module.config);
                    // A check has no parameters.
                    self.setup.params = Value::Table(Vec::new());
                    self.setup.params.watch(&[]);
                }
                Value::Null
            }
            (Call::Open, _) => self.open(item, number, &row.value())?,
            (Call::Check, _) => match self.module.checks[item].code {
                Code::Check(check) => check(&self.setup, row.value().list())?,
                _ => unreachable!("only checks are listed as checks"),
            },
            (Call::Predict, Some(Use::Model(predict))) => {
                predict(&Request::read(&row.value()))?.into_value()
            }
            (Call::Request, Some(Use::Service(setup, request, _))) => {
                request(setup, &Request::read(&row.value()))?.into_value()
            }
            (Call::Answer, Some(Use::Service(setup, _, answer))) => {
                let row = row.value();
                answer(
                    setup,
                    &Request::read(&row),
                    &HttpResponse::read(&row["reply"]),
                )?
                .into_value()
            }
            _ => return Err("the use is not open".into()),
        };
        out.value(&value);
        Ok(())
    }

    fn open(&mut self, item: usize, number: usize, row: &Value) -> Result<Value> {
        let items = if row["kind"].str() == "model" {
            &self.module.models
        } else {
            &self.module.perturbations
        };
        let mut setup = Setup {
            params: row["params"].clone(),
            task: row["task"].str().into(),
            inputs: strings(&row["inputs"]),
            ..self.setup.clone()
        };
        if self.strict {
            setup.params.watch(&items[item].params);
        }
        let opened = match &items[item].code {
            Code::Perturbation(prepare) => Use::Perturbation(prepare(setup)?),
            Code::Model(prepare) => Use::Model(prepare(setup)?),
            Code::Service(request, answer) => Use::Service(setup, *request, *answer),
            Code::Check(_) => unreachable!("checks are not opened"),
        };
        self.uses
            .resize_with(self.uses.len().max(number + 1), || None);
        self.uses[number] = Some(opened);
        let facts = items[item].describe();
        Ok(Value::table(
            ["sample_rate", "columns"].map(|key| (key, facts[key].clone())),
        ))
    }
}
