-- tickwood show: draws a tree, or its agent after some ticks.
local Session = require("tickwood.cli.session")
local exit = require("tickwood.cli.exit")
local source = require("tickwood.cli.source")

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  settings.stub = true
  local node = source.load(paths[1], settings)
  if not settings.ticks then
    for _, name in ipairs({ "dt", "seed", "actor", "set", "send" }) do
      if settings[name] then
        exit.usage("--%s is for drawing an agent; add --ticks N", name)
      end
    end
    assert(io.stdout:write(Session.drawing(node, settings), "\n"))
    return exit.OK
  end
  source.verify(paths[1], node)
  local session = Session.new(node, settings)
  session.agent:Trace(true)
  while session.ticks < settings.ticks and not session.raised do
    session:tick()
  end
  assert(io.stdout:write(Session.drawing(session.agent, settings), "\n"))
  return session:close() and exit.OK or exit.FAULT
end
