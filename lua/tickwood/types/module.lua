---@meta
-- For editors only, and never loaded: what `require("tickwood")` returns.

---@alias tickwood.Status "waiting"|"running"|"success"|"failure"|"error"
---@alias tickwood.Outcome "success"|"failure"|"halted"|"error"
---@alias tickwood.Answer boolean|tickwood.Status
---@alias tickwood.LeafFn fun(actor: any, bb: tickwood.Blackboard, dt: number): any
---A function, or a leaf written in C.
---@alias tickwood.Callback userdata|tickwood.LeafFn
---@alias tickwood.ActionFn userdata|fun(actor: any, bb: tickwood.Blackboard, dt: number): tickwood.Answer
---A function, an expression, or a Condition, Check or Received node.
---@alias tickwood.Test tickwood.Callback|string|tickwood.Node
---A number, an expression or a function.
---@alias tickwood.Number number|string|tickwood.LeafFn
---`{min, max}` draws a value for each run.
---@alias tickwood.Seconds tickwood.Number|number[]
---@alias tickwood.Child tickwood.Node|tickwood.Callback

---@class tickwood
---@field WAITING tickwood.Status
---@field RUNNING tickwood.Status
---@field SUCCESS tickwood.Status
---@field FAILURE tickwood.Status
---@field ERROR tickwood.Status
---@field Action tickwood.new.Action Answers true, false or a status; or has `start`, `tick` and `stop` hooks.
---@field Do tickwood.new.Leaf Calls the function, and succeeds.
---@field Condition tickwood.new.Leaf Succeeds if the result is truthy.
---@field Coroutine tickwood.new.Leaf Runs the function across ticks.
---@field Check tickwood.new.Check A condition over the blackboard, such as "hp < 25".
---@field Set tickwood.new.Set Stores the value, and succeeds.
---@field Compute tickwood.new.Compute Stores the expression's value, and succeeds.
---@field Wait tickwood.new.Timer Succeeds once the time has passed.
---@field WaitFor tickwood.new.Event Runs until the event is seen.
---@field Received tickwood.new.Event Succeeds if the event is visible in this tick.
---@field Succeed tickwood.new.Plain Always succeeds.
---@field Fail tickwood.new.Plain Always fails.
---@field Idle tickwood.new.Plain Runs until it is halted.
---@field Sequencer tickwood.new.Sequencer Children in order, until one fails.
---@field Sequence tickwood.new.Sequencer Another name for Sequencer.
---@field Selector tickwood.new.Selector Children in order, until one succeeds.
---@field ReactiveSequencer tickwood.new.Composite Starts at the first child on every tick.
---@field ReactiveSelector tickwood.new.Selector Lets an earlier child take over on any tick.
---@field PrioritySelector tickwood.new.Priority A Selector ordered by Priority.
---@field RandomSelector tickwood.new.Selector A Selector in an order drawn by Weight.
---@field RandomSequencer tickwood.new.Composite A Sequencer in an order drawn by Weight.
---@field OnOffSelector tickwood.new.Selector Picks a child that it has not run yet.
---@field LoopSequencer tickwood.new.Loop A Sequencer that goes round until a child fails.
---@field Parallel tickwood.new.Parallel Ticks all its children.
---@field Race tickwood.new.Composite Ends with the first child to finish.
---@field StateMachine tickwood.new.Composite Takes State and Transition in place of Add.
---@field Decorator tickwood.new.Decorator Runs the child while the test holds.
---@field Inverter tickwood.new.Plain Swaps success and failure.
---@field AlwaysSucceeder tickwood.new.Plain Turns failure into success.
---@field AlwaysFailer tickwood.new.Plain Turns success into failure.
---@field Repeater tickwood.new.Repeater Runs the child `n` times, or for ever.
---@field Retry tickwood.new.Retry Makes up to `n` attempts.
---@field UntilFailure tickwood.new.Plain Repeats until the child fails, then succeeds.
---@field Timeout tickwood.new.Timer Halts the child at the deadline, and fails.
---@field Delay tickwood.new.Timer Waits, then runs the child.
---@field Cooldown tickwood.new.Cooldown Fails for a time after the child succeeds.
---@field Limiter tickwood.new.Limiter Lets the child succeed `n` times in the agent's life.
---@field Service tickwood.new.Service Calls the function at intervals, before the child.
---@field Catch tickwood.new.Catch Turns an error below it into failure.
---@field Scope tickwood.new.Scope Gives the child a private blackboard.
---@field ForEach tickwood.new.ForEach Runs the child for each item of a list.
local bt = {}

---Makes the constructor of a leaf, decorator or composite of your own.
---@param type_name string Tells this sort of node from others in drawings, reloads and saves.
---@param definition tickwood.Definition
---@return tickwood.new.Custom
function bt.Define(type_name, definition) end

---Makes a world, which ticks a crowd of agents in one call.
---@param options? tickwood.WorldOptions
---@return tickwood.World
function bt.World(options) end

---Makes a blackboard.
---@param values? table<string, any>
---@param parent? tickwood.Blackboard
---@return tickwood.Blackboard
function bt.Blackboard(values, parent) end

---The agent being ticked. Outside a leaf or a test it gives nil.
---@return tickwood.Agent
function bt.Self() end

---In a Coroutine, waits for the next tick.
---@return number dt
function bt.Yield() end

---In a Coroutine, waits that long, and at least for the next tick.
---@param seconds number|number[]|string|function `{min, max}` draws a value.
function bt.Sleep(seconds) end

---In a Coroutine, waits for an event.
---@param event string
---@return any payload
function bt.Await(event) end

---In a Coroutine, has `fn` called however the run ends.
---@param fn function
function bt.Defer(fn) end

---The bytes that the engine holds, which `collectgarbage("count")` does not see.
---@return integer
function bt.Memory() end

---Loads a tree from a file, whose format is told from its content.
---@param path string
---@param leaves? table<string, tickwood.Child|tickwood.Template>
---@param options? tickwood.LoadOptions
---@return tickwood.Node
function bt.Load(path, leaves, options) end

---Loads a tree from the text of a file, or from a table of the same shape.
---@param text string|table
---@param leaves? table<string, tickwood.Child|tickwood.Template>
---@param options? tickwood.LoadOptions
---@return tickwood.Node
function bt.Parse(text, leaves, options) end

---Writes a tree in Tickwood's JSON.
---@param node tickwood.Node
---@param leaves? table<string, tickwood.Child|tickwood.Template> Gives functions their names.
---@return string
function bt.Dump(node, leaves) end

---Marks a function as one that builds a node for each use of a name in a file.
---@param build fun(args: table, children: tickwood.Node[], use: tickwood.Use): tickwood.Child
---@return tickwood.Template
function bt.Template(build) end
