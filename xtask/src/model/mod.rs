//! Trains the language model.

pub fn run(_args: &[String]) -> anyhow::Result<()> {
    anyhow::bail!("the model has no trainer yet")
}
