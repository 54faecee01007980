-- The public names of the Lua module. Each can be called, but for the constants.
return {
  constants = {
    WAITING = "waiting",
    RUNNING = "running",
    SUCCESS = "success",
    FAILURE = "failure",
    ERROR = "error",
  },
  modules = {
    ["tickwood"] = [[
      Action AlwaysFailer AlwaysSucceeder Await Blackboard Catch Check Compute Condition Cooldown
      Coroutine Decorator Defer Define Delay Do Dump Fail ForEach Idle Inverter Limiter Load
      LoopSequencer Memory OnOffSelector Parallel Parse PrioritySelector Race RandomSelector
      RandomSequencer ReactiveSelector ReactiveSequencer Received Repeater Retry Scope Selector Self
      Sequence Sequencer Service Set Sleep StateMachine Succeed Template Timeout UntilFailure Wait
      WaitFor World Yield]],
    ["tickwood.core"] = "",
    ["tickwood.debugger"] = "Serve",
    ["tickwood.files"] = "Dump Input Load Output Parse Read Template",
    ["tickwood.testing"] = "Action Condition Start",
  },
  methods = {
    Node = [[
      Add Agent Chance Draw Name OnFailure OnSuccess PauseWhile Priority Spawn State Transition
      Weight When While]],
    Agent = [[
      Destroy Draw Explain Halt History Pause Paused Random Reload Reset Restore Resume Running Save
      Send Status Tick Time Trace]],
    World = "Agents Count Destroy Pause Paused Reload Restore Resume Save Send Spawn Tick",
    Blackboard = "Draw Get Has Keys Pairs Parent Set SetParent Watch",
    Run = [[
      Advance AssertHalted AssertNotRan AssertOrder AssertRan AssertRunning AssertStatus Clear Count
      Log Send Tick Until]],
  },
}
