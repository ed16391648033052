"""The parts that models are made of. Each follows the protocols in calboost.core.member."""
