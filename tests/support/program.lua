-- Runs Lua programs in a process of their own, as a user would.
local program = { source = assert(os.getenv("TICKWOOD_SOURCE"), "run this through Meson") }

function program.quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

program.lua = program.quote(os.getenv("TICKWOOD_LUA") or "")

-- Skips the test on a host that has no POSIX shell.
function program.need_shell()
  if os.getenv("TICKWOOD_NO_SHELL") then
    error(require("support.spec").CANNOT_RUN .. "there is no shell", 0)
  end
end

-- Returns what a shell command wrote to both streams. Raises if it fails.
function program.shell(command)
  program.need_shell()
  -- LuaJIT's close does not give the exit status.
  local pipe = assert(io.popen(('(%s) 2>&1 </dev/null; echo "exit $?"'):format(command)))
  local output, status = pipe:read("*a"):match("^(.*)exit (%d+)\n$")
  pipe:close()
  assert(status == "0", ("%s\nended with status %s:\n%s"):format(command, status, output))
  return output
end

function program.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

-- Runs Lua source in an empty folder, and returns its output. `variables` is such as "A=1 B=2".
function program.run_text(text, variables)
  return program.shell(
    ([[folder=$(mktemp -d) && trap 'rm -r "$folder"' EXIT && cd "$folder" && printf %%s %s >main.lua && %s %s main.lua]]):format(
      program.quote(text),
      variables or "",
      program.lua
    )
  )
end

return program
