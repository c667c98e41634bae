"""Trains a policy for the feint duel on a CPU: python train_feint.py [STEPS]

It needs `pip install "./python[rl]" sb3-contrib`, and saves the policy as feint_policy.zip.
"""

import sys
import time

import gymnasium
import tiltyard
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

ENVIRONMENTS = 64
ROLLOUT = 64
# The steps between two points of the curve.
LEG = 4 * ENVIRONMENTS * ROLLOUT


def as_bot(model: MaskablePPO) -> tiltyard.Bot:
    """The policy as a bot like any other, for `evaluate`, `serve` and `play`."""

    def bot(turn: tiltyard.Turn) -> tiltyard.Command | None:
        mask = turn.action_mask
        action, _ = model.predict(turn.observation, action_masks=mask, deterministic=True)
        return turn.command(action)

    return bot


def main() -> None:
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 6 * LEG
    torch.set_num_threads(1)
    envs = DummyVecEnv([lambda: gymnasium.make("tiltyard/Feint-v0")] * ENVIRONMENTS)
    model = MaskablePPO(
        "MlpPolicy", envs, n_steps=ROLLOUT, batch_size=256, learning_rate=1e-3, device="cpu", seed=0
    )
    print("  steps  seconds  wins in 1,000 duels against the normal bot")
    seconds = 0.0
    while True:
        # These duels are none of those that it trains on.
        wins = tiltyard.evaluate(as_bot(model), "arena/feint", matches=1000, seed="exam").wins
        print(f"{model.num_timesteps:7} {seconds:8.0f}  {wins:4} {'#' * (wins // 20)}", flush=True)
        if model.num_timesteps >= steps:
            break
        start = time.perf_counter()
        model.learn(LEG, reset_num_timesteps=False)
        seconds += time.perf_counter() - start
    model.save("feint_policy")


if __name__ == "__main__":
    main()
