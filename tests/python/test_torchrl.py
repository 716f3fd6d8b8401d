"""The environments inside TorchRL's wrappers, set up as docs/python-rl.md says."""

import gymnasium
import pytest
import stonezero

rl = pytest.importorskip("torchrl.envs")
specs = pytest.importorskip("torchrl.data")
torch = pytest.importorskip("torch")

STEPS = 120
# Pig is short, so that a rollout has several endings.
GAMES = {"connect-four": {}, "pig": {"players": 3, "goal": 30}, "stones": {}, "2048": {}}


@pytest.fixture(params=GAMES)
def some(request):
    torch.manual_seed(0)
    return stonezero.Game(request.param, GAMES[request.param])


def masked(env, game):
    """A vector environment that resets itself has its info read already."""
    if not env.info_dict_reader:
        spec = specs.Composite(shape=env.batch_size)
        spec["action_mask"] = specs.Binary(shape=(*env.batch_size, game.num_actions))
        env.set_info_dict_reader(rl.default_info_dict_reader(["action_mask"], spec))
    env = env.append_transform(rl.DTypeCastTransform(torch.int8, torch.bool, ["action_mask"]))
    return env.append_transform(rl.ActionMask())


def assert_plays_legally(env, rollout):
    assert rollout["next", "done"].any()
    assert rollout["action_mask"].gather(-1, rollout["action"].unsqueeze(-1)).all()
    rl.check_env_specs(env)


@pytest.mark.parametrize("features", [False, True])
def test_a_single_environment(some, features):
    options = {"game": some, "features": features, "illegal_action": "raise"}
    env = rl.GymEnv("stonezero/Game-v1", categorical_action_encoding=True, **options)
    env = masked(env, some)
    env.set_seed(0)
    assert_plays_legally(env, env.rollout(2 * STEPS, break_when_any_done=False))


@pytest.mark.parametrize("mode", ["SameStep", "Disabled"])
def test_a_vector_environment(some, mode):
    envs = gymnasium.make_vec("stonezero/Game-v1", 4, game=some, autoreset_mode=mode)
    env = masked(rl.GymWrapper(envs, categorical_action_encoding=True), some)
    env.set_seed(0)

    def policy(tensordict):
        """TorchRL's masks are the games' own, after some of them have been reset too."""
        assert (tensordict["action_mask"].numpy() == envs.action_masks()).all()
        planes = [state.observation() for state in envs.states()]
        assert (tensordict["observation"].numpy() == planes).all()
        return env.rand_action(tensordict)

    assert_plays_legally(env, env.rollout(STEPS, policy, break_when_any_done=False))


@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested")
def test_pettingzoo(some):
    inner = stonezero.pettingzoo.env(some, illegal_action="raise")
    env = rl.PettingZooWrapper(inner, use_mask=True, return_state=True, seed=0)
    rl.check_env_specs(env)
    last = env.rollout(1000)[-1]["next"]
    assert last["done"]
    assert (last["state"].numpy() == inner.state()).all()
    assert [last[agent, "reward"].item() for agent in inner.agents] == [*inner.rewards.values()]
    assert inner.unwrapped.game_state.result != "none"
