-- Runs the tickwood command as a user would: in a folder of its own, with no LUA_PATH.
local spec = require("support.spec")

local shell = {}
local Folder, Terminal = {}, {}
Folder.__index, Terminal.__index = Folder, Terminal

local BUILD = os.getenv("TICKWOOD_BUILD")
local PATIENCE_SECONDS = 20

package.cpath = BUILD .. "/tests/tools/?.so;" .. package.cpath

function shell.quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- A test whose body is given an empty folder. It is skipped if a module in `needs` is not built.
function shell.test(name, body, needs)
  spec.test(name, function()
    local pipe = assert(io.popen("mktemp -d"))
    local folder = setmetatable({ path = pipe:read("*l") }, Folder)
    pipe:close()
    local ok, message = xpcall(function()
      body(folder)
    end, debug.traceback)
    collectgarbage()
    os.execute("rm -rf " .. shell.quote(folder.path))
    assert(ok, message)
  end, needs)
end

function Folder:write(name, text)
  local file = assert(io.open(self.path .. "/" .. name, "wb"))
  file:write(text)
  file:close()
end

function Folder:read(name)
  local file = io.open(self.path .. "/" .. name, "rb")
  local text = file and file:read("*a")
  return file and file:close() and text
end

function Folder:line(command)
  local form = "cd %s; unset LUA_PATH LUA_CPATH NO_COLOR TICKWOOD_HISTORY; "
    .. 'export HOME="$PWD" TERM=xterm PATH=%s:"$PATH"; %s'
  return form:format(shell.quote(self.path), shell.quote(BUILD .. "/lua/repl"), command)
end

-- Returns standard output and standard error, after checking the exit code.
function Folder:run(command, code, input)
  self:write(".in", input or "")
  os.execute(self:line("{ " .. command .. "; } <.in >.out 2>.err; echo $? >.code"))
  local out, err = self:read(".out"), self:read(".err")
  spec.equal(tonumber(self:read(".code")), code or 0, command .. "\n" .. out .. err)
  return out, err
end

-- Returns standard error, which must contain each of the strings after `code`.
function Folder:refuses(command, code, ...)
  local _, err = self:run(command, code)
  spec.contains(err, ...)
  assert(not err:find("tickwood/cli"), "the command's own code shows in: " .. err)
  return err
end

function Folder:terminal(command)
  return setmetatable(
    { child = require("pty")(self:line("exec " .. command)), unread = "" },
    Terminal
  )
end

-- Returns the output up to and including `text`, or up to the end if that is nil.
function Terminal:expect(text)
  local deadline = os.time() + PATIENCE_SECONDS
  while true do
    local _, finish = self.unread:find(text or "\0", 1, true)
    local more = not finish and self.child:read(200)
    if finish or not more and not text then
      local seen = self.unread:sub(1, finish)
      self.unread = self.unread:sub(#seen + 1)
      return seen
    elseif not more or os.time() > deadline then
      error(("expected %q in:\n%s"):format(text or "the end", self.unread), 2)
    end
    self.unread = self.unread .. more:gsub("\r", "")
  end
end

-- Lets the command get from printing its prompt to reading.
function Terminal:settle()
  self.unread = self.unread .. (self.child:read(150) or ""):gsub("\r", "")
end

function Terminal:type(keys)
  self.child:write(keys)
end

-- Returns the exit code, and the rest of the output.
function Terminal:finish()
  local rest = self:expect(nil)
  return self.child:wait(), rest
end

return shell
