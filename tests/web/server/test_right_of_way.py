import asyncio

from app.web.server.right_of_way import RightOfWay


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


def test_work_waits_for_the_grades_before_it_and_not_for_later_ones():
    async def scene():
        grades = RightOfWay(longest_yield=3600)
        with grades.taken():
            work = asyncio.ensure_future(grades.give_way())
            await settle()
            assert not work.done()
        with grades.taken():
            await settle()
            assert work.done()

    asyncio.run(scene())


def test_a_grade_that_is_stuck_does_not_stop_other_work():
    async def scene():
        grades = RightOfWay(longest_yield=0)
        with grades.taken():
            work = asyncio.ensure_future(grades.give_way())
            await settle()
            assert work.done()

    asyncio.run(scene())
