-- tickwood run: ticks a tree, at once or in real time.
local Session = require("tickwood.cli.session")
local Watcher = require("tickwood.cli.watcher")
local core = require("tickwood.core")
local exit = require("tickwood.cli.exit")
local printable = require("tickwood.base.printable")
local source = require("tickwood.cli.source")
local terminal = require("tickwood.terminal")

-- Without --ticks, a tree that never ends is stopped here.
local MOST_TICKS = 1000
local LIVE_DT, POLL_SECONDS = 0.1, 0.02

-- Returns a function that prints a tick if it differs from the one before, or is the last.
local function reporter(session, quiet)
  local previous, printed = nil, 0
  return function(status, is_last)
    if quiet or printed == session.ticks or not session:alive() then
      return
    end
    local running = table.concat(session.agent:Running(), ", ")
    local state = status .. (running == "" and "" or " " .. printable.line(running))
    if state ~= previous or is_last then
      local time = printable.seconds(session.agent:Time())
      print(("tick %d (%s): %s"):format(session.ticks, time, state))
      previous, printed = state, session.ticks
    end
  end
end

-- Returns a function that serves the debugger and the watcher until the next tick is due, and
-- tells whether to go on.
local function pacer(session, server, watcher)
  local due = terminal.now()
  return function()
    io.stdout:flush()
    repeat
      if server then
        server:Poll()
      end
      if watcher then
        watcher:poll(session.agent)
      end
      if server and watcher then
        server:Report(watcher:complaint())
      end
      -- The debugger may pause the world, and then no tick is due or counted.
      local wait = core.paused(session.world) and POLL_SECONDS or due - terminal.now()
      terminal.sleep(math.max(0, math.min(POLL_SECONDS, wait)))
      if terminal.interrupted() then
        return false
      end
    until terminal.now() >= due and not core.paused(session.world)
    -- After a stall it carries on from now, and does not race to catch up.
    due = math.max(due + session.dt, terminal.now())
    return true
  end
end

local function not_interrupted()
  return not terminal.interrupted()
end

-- Returns the last status, and whether Ctrl-C ended the run.
local function tick_all(session, settings, pace)
  local report, status = reporter(session, settings.quiet), "waiting"
  local limit = settings.ticks or pace and math.huge or MOST_TICKS
  local go_on, interrupted = pace or not_interrupted, false
  while session.ticks < limit and session:alive() do
    interrupted = not go_on()
    if interrupted then
      break
    end
    status = session:tick()
    report(status, false)
    local finished = status ~= "running" and not settings.ticks
    if not pace and (finished or status == "error") then
      break
    end
  end
  report(status, true)
  if
    not settings.ticks
    and session.ticks == limit
    and status == "running"
    and not settings.quiet
  then
    exit.warn(("stopped after %d ticks; --ticks sets another number"):format(limit))
  end
  return status, interrupted
end

local function explanations(agent, settings)
  local texts = {}
  for index, name in ipairs(settings.explain or {}) do
    local ok, text = pcall(agent.Explain, agent, name)
    texts[index] = ok and text or exit.usage("--explain: %s", text)
  end
  return texts
end

local function describe_end(agent, settings)
  if settings.draw then
    print(Session.drawing(agent, settings))
    print(Session.drawing(agent.blackboard, settings))
  end
  for _, text in ipairs(explanations(agent, settings)) do
    print(text)
  end
end

local function verdict(status, expected)
  if expected and status ~= expected then
    exit.warn(("expected %s, but the last status was %s"):format(expected, status))
    return exit.WRONG_STATUS
  end
  return not expected and status == "failure" and exit.WRONG_STATUS or exit.OK
end

local function serve(world, settings)
  local options = { port = settings.port, token = settings.token }
  local ok, server = pcall(require("tickwood.debugger").Serve, world, options)
  if not ok then
    error(server, 0)
  end
  print("Debugger: " .. server.url)
  return server
end

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  local path, live = paths[1], settings.watch or settings.debug
  if settings.watch and path == "-" then
    exit.usage("--watch needs a file, not standard input")
  elseif (settings.port or settings.token) and not settings.debug then
    exit.usage("--%s is the debugger's; add --debug", settings.port and "port" or "token")
  elseif live and settings.dt == 0 then
    exit.usage("in real time, --dt must be more than 0")
  end
  settings.dt = settings.dt or live and LIVE_DT or nil

  local watcher = settings.watch and Watcher.new(path, settings)
  local node = watcher and watcher:load() or source.load(path, settings)
  source.verify(path, node)
  local session = Session.new(node, settings)
  if settings.draw or settings.explain then
    session.agent:Trace(true)
    -- A misspelt name is reported now, not after a long run.
    explanations(session.agent, settings)
  end
  local server = settings.debug and serve(session.world, settings)

  terminal.catch_interrupts(true)
  local status, interrupted = tick_all(session, settings, live and pacer(session, server, watcher))
  if session:alive() then
    describe_end(session.agent, settings)
  end
  if server then
    server:Close()
  end
  local clean = session:close()
  if interrupted then
    return exit.INTERRUPTED
  elseif not clean or status == "error" then
    return exit.FAULT
  end
  return verdict(status, settings.expect)
end
