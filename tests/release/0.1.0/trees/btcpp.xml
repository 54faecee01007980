<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M"><Sequence>
<Script code="a := 1; b := a ? 'x' .. a : ~2 | 3"/><SubTree ID="S" p="{@a}" n="2" _autoremap="true"/>
<Parallel success_count="-1"><A _skipIf="0 < a <= 1" _post="a += 1"/><RunOnce><Sleep msec="{a}"/></RunOnce></Parallel>
<Switch2 variable="{b}" case_1="1" case_2="x1"><A/><LoopInt queue="1;2" value="{v}"><A/></LoopInt><A/></Switch2>
</Sequence></BehaviorTree><!-- c --><BehaviorTree ID="S"><Repeat num_cycles="{n}"><TryCatch>
<SetBlackboard output_key="p" value="4"/><Condition ID="C" _while="p"/></TryCatch></Repeat></BehaviorTree>
<TreeNodesModel><SubTree ID="S"><input_port name="d" default="1"/></SubTree></TreeNodesModel></root>
